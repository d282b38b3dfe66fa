"""The browser that a run reads pages in. It needs no display."""
