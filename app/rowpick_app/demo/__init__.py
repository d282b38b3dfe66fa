"""A small shop, served on loopback, so that a first run needs no internet."""

HOST = "127.0.0.1"
PORT = 8642
DEMO_URL = f"http://{HOST}:{PORT}/"
