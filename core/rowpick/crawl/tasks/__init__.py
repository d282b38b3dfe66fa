"""The work of a job, from its request to plain data. A task never touches the database."""
