"""The parts of the window. Each is given the state that it shows, and emits what the user did."""
