"""Reading, exporting and settling what runs have stored. It may be slow, so no Qt."""
