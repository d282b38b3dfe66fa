"""The user's secrets and saved logins, which never enter a recipe or a database."""
