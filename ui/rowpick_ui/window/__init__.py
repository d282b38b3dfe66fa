"""The main window. It joins the panels, the dialogs and the page, and carries out the commands."""
