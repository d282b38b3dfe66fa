"""The parts of the window. Each is given what it shows, and emits what the user asks for."""
