"""The values of an element that are not its text, which a field's `take` asks for."""
