"""Tabs, swatches and drop-downs: finding them, and telling those that hide rows."""
