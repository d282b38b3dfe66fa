"""Random pages, and random selectors for them."""

TAGS = ("div", "p", "a", "b", "li", "ul", "svg", "table", "td", "h2", "head", "html")
TESTS = (
    *("", "", ".x", ".y", "#x", "[href]", "[href^='/1']", "[href!='/1']", ":not(.x)", ":is(.x, b)"),
    *(":first-child", ":nth-child(2)", ":last-child", ":only-child", ":nth-of-type(2)", ":root"),
    *(":has(b)", ":has(+ p)", ":contains('1')", ":empty", ":not(:has(a))", ":link"),
)
PATHS = (
    *(".", "..", "@href", "./b", ".//a/@href", "./text()[2]", "string(.)", "count(//b)"),
    *("following-sibling::*", "ancestor::div", "./b[../a]", "./b | //a", "./b[. = //a]"),
    *("./*[1]/*", "./b[a and/html//p]", "id('x')", ":scope > b", ":scope + p", ":scope ~ * b"),
)
FROM_ROOT = ("//a", "//a[contains(., '1')]", "//p/b", "//b/..", "//li[2]", "(//a)[2]", "//p | //b")


def jumble(rng):
    def piece():
        tag, number = rng.choice(TAGS), rng.randrange(20)
        marks = rng.choice(["", 'class="x"', 'class="y x"', 'class="xy"', 'id="x"', 'href="/1"'])
        return rng.choice([f"<{tag} {marks}>", f"<{tag} {marks}>{number}", f"</{tag}>", "<!---->"])

    return "".join(piece() for _ in range(150)).encode()


def css(rng):
    parts = [rng.choice(TAGS) + rng.choice(TESTS) for _ in range(rng.randint(1, 2))]
    return rng.choice([" ", " > ", " + ", " ~ ", ", "]).join(parts)
