"""The small widgets and the table that panels and dialogs are made of."""
