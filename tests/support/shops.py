"""A small shop's pages, in one frame, and the pages that sites put in their place."""

from urllib.parse import parse_qs, urlsplit

NAMES = ["Alder", "Birch", "Cedar", "Damson", "Elder", "Fir", "Gorse", "Hazel", "Ivy", "Juniper"]
CARDS = '[pages.list]\nrows = ".card"\nnext = "a.next"\nfields = { name = "h3" }\n'
ITEMS = '[pages.item]\nfields = { title = "h1", price = ".price" }\n'
SHOP = (
    '[pages.list]\nrows = ".card"\n'
    f'fields = {{ link = {{ select = "a", attr = "href", follow = "item" }} }}\n{ITEMS}'
)
NOTICE = "<!doctype html><title>Wartung</title><h1>Wir sind bald zurück</h1>"


def framed(main):
    return (
        '<!doctype html><title>Trees</title><header class="top"><nav><a href="/">Home</a> '
        f'<a href="/about">About</a></nav></header><main>{main}</main><footer>Trees Ltd</footer>'
    )


def name_of(number):
    """Another word for each number."""
    return "".join(NAMES[int(digit)] for digit in str(number)).capitalize()


def cards(*names):
    each = (f'<div class="card"><h3><a href="/item/{n}">{n}</a></h3></div>' for n in names)
    return f'<div class="grid">{"".join(each)}</div>'


def page_number(request):
    return int(parse_qs(urlsplit(request.path).query).get("p", ["1"])[0])


def listing(number, last, names=None, total=None, numbered=False, path="/"):
    """A page of five cards. Past the last, the list is empty."""
    first = 5 * (number - 1)
    if names is None:
        names = [name_of(n) for n in range(first, first + 5)] if number <= last else []
    count = f'<p class="count">Showing {first + 1}–{first + 5} of {total}</p>' if total else ""
    numbers = (f'<a href="{path}?p={n}">{n}</a> ' for n in range(1, last + 1) if numbered)
    onward = f'<a class="next" href="{path}?p={number + 1}">Next</a>' * (number < last)
    pager = f'<nav class="pager">{"".join(numbers)}{onward}</nav>'
    return framed(f"<h1>All trees</h1>{count}{cards(*names)}{pager}")


def product(name, price='<p class="price">£5</p>'):
    return framed(
        f'<article class="product"><h1>{name}</h1><img class="photo" src="/a.png">{price}'
        f'<div class="about"><p>About {name}</p></div>'
        '<dl class="facts"><dt>Grown in<dd>Wales</dl></article>'
    )


def serve_shop(site, count):
    """A list of so many items, each with its page. Returns a recipe for it."""
    site["/"] = framed("<h1>All trees</h1>" + cards(*range(count)))
    site["*"] = lambda request: product(name_of(request.path.rpartition("/")[2]))
    return SHOP


def in_a_large_frame(main):
    def links(kind):
        return "".join(f'<li class="{kind}"><a href="/{kind}/{n}">{n}</a>' for n in NAMES)

    return (
        '<!doctype html><html><title>Trees</title><div id="page"><div class="top"><a class="logo">'
        f'<img></a><ul class="menu">{links("entry")}</ul><form class="find"><input></form></div>'
        f'<div class="columns"><div class="side"><h3>Kinds</h3><ul>{links("kind")}</ul></div>'
        f'<div class="middle">{main}</div></div><div class="foot"><p>Ltd</p></div></div></html>'
    )
