"""Pages for the benchmarks, and the recipes that read them."""

CARDS = """[pages.list]
rows = "li.card"
fields = { title = "h3 a", price = ".price", link = { select = "h3 a", attr = "href" } }
"""
FULL_SPEED = {"delay": 0, "concurrency": 16}


def shop(rows, words):
    cards = (
        f'<li class="card"><img src="data:," alt=""><h3><a href="/{n}">Item {n}</a></h3>'
        f'<p class="about">{f"word{n} " * words}</p><div class="offer"><span class="price">'
        f'£{n % 97}.50</span> <span class="tag">New</span></div><button>Buy</button></li>'
        for n in range(rows)
    )
    return f"<!doctype html><h1>Shop</h1><ul>{''.join(cards)}</ul>"


def shop_with_menus():
    """About 250 KB, most of it around the list, as on a real page."""
    entry = (
        '<li class="menu__item menu__item--level-2" data-track="menu"><a class="menu__link" '
        'href="/department/{0}"><span class="menu__label">Department {0}</span></a></li>'
    )
    return f"{shop(48, 40)}<nav><ul>{''.join(map(entry.format, range(1300)))}</ul></nav>"
