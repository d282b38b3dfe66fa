"""Tables of examples, written as text so that many fit on a line."""


def by_locale(table):
    """Each line is a locale, a colon, and examples between bars."""
    lines = (line.strip().partition(": ") for line in table.strip().splitlines())
    return [
        (each, None if locale == "none" else locale)
        for locale, _, examples in lines
        for each in examples.split(" | ")
    ]
