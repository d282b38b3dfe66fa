"""Text from a page as a string inside a selector."""

import re


def css_string(text: str) -> str:
    escaped = re.sub(r"['\\]", r"\\\g<0>", text)
    return "'" + re.sub(r"[\n\r\f]", lambda found: f"\\{ord(found[0]):x} ", escaped) + "'"


def xpath_string(text: str) -> str:
    """XPath 1.0 has no escapes, so a text with both kinds of quote is built from pieces."""
    if "'" not in text:
        return f"'{text}'"
    if '"' not in text:
        return f'"{text}"'
    return "concat(" + ", ".join(map(xpath_string, filter(None, re.split("(')", text)))) + ")"
