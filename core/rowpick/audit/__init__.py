"""Judging a run when it ends: each page against its type, each chain's end, and the whole table."""
