"""The shop's HTML pages."""

from collections.abc import Iterable
from dataclasses import astuple
from math import ceil
from urllib.parse import urljoin

from rowpick_app.demo.catalogue import PRODUCTS, STOCKISTS, Product, pounds
from rowpick_app.demo.markup import NOTHING, Markup, element, join, json_ld, render

PRODUCTS_PER_PAGE = 12
LAST_PAGE = ceil(len(PRODUCTS) / PRODUCTS_PER_PAGE)
_CARDS_BEFORE_PROMOTION = 8
TEAS = {f"/teas/{each.slug}": each for each in PRODUCTS if each.category == "Tea"}
# What each size of bag costs, in prices of the smallest.
_BAGS = {"Small": 1, "Medium": 2, "Large": 3}


def list_page(number: int) -> Markup:
    skipped = (number - 1) * PRODUCTS_PER_PAGE
    products = PRODUCTS[skipped : skipped + PRODUCTS_PER_PAGE]
    tiles = [_card(product) for product in products]
    tiles.insert(_CARDS_BEFORE_PROMOTION, render("promotion"))
    content = render(
        "list",
        first=skipped + 1,
        last=skipped + len(products),
        total=len(PRODUCTS),
        tiles=join(tiles),
        pager=_pager(number),
    )
    return _page(f"Kitchen and tea goods, page {number}", content)


def product_page(product: Product, base_url: str) -> Markup:
    content = render(
        "product",
        **_shown_everywhere(product),
        sku=product.sku,
        stock=product.stock_text,
        stock_class="available" if product.stock else "sold-out",
        description=product.description,
        specification=join(
            element("tr", join([element("th", label, {"scope": "row"}), element("td", value)]))
            for label, value in product.specification.items()
        ),
    )
    return _page(product.name, content, metadata=_metadata(product, base_url))


def stockists_page() -> Markup:
    rows = (_table_row(astuple(stockist)) for stockist in STOCKISTS)
    return plain_page("stockists", "Stockists", rows=join(rows))


def gifts_page() -> Markup:
    gifts = (render("gift", **_shown_everywhere(each), sku=each.sku) for each in PRODUCTS[::4])
    return plain_page("gifts", "Gifts", tiles=join(gifts))


def teas_page() -> Markup:
    cards = (render("card", **_shown_everywhere(tea), path=path) for path, tea in TEAS.items())
    return plain_page("teas", "Loose tea", tiles=join(cards))


def tea_page(tea: Product) -> Markup:
    sizes: list[Markup] = []
    for size, times in _BAGS.items():
        checked = "" if sizes else " checked"
        sizes.append(render("size", size=size, price=pounds(times * tea.price), checked=checked))
    values = _shown_everywhere(tea)
    return plain_page("tea", tea.name, **values, description=tea.description, sizes=join(sizes))


def cards_from(offset: int) -> Markup:
    return join(map(_card, PRODUCTS[offset : offset + PRODUCTS_PER_PAGE]))


def orders_page() -> Markup:
    rows = []
    for number, product in enumerate(PRODUCTS[::5]):
        day = f"{3 * number + 2} March 2025"
        rows.append(_table_row((f"KC-{1040 + number}", product.name, day, product.price_text)))
    return plain_page("orders", "Your orders", rows=join(rows))


def plain_page(template: str, title: str, **values: str) -> Markup:
    return _page(title, render(template, **values))


def _page(title: str, content: Markup, metadata: Markup = NOTHING) -> Markup:
    return render("layout", title=title, metadata=metadata, content=content)


def _table_row(cells: Iterable[str]) -> Markup:
    return element("tr", join(element("td", cell) for cell in cells))


def _card(product: Product) -> Markup:
    return render("card", **_shown_everywhere(product), path=product.path)


def _shown_everywhere(product: Product) -> dict[str, str]:
    """The values that a card and a product page have in common."""
    badge, old_price = product.badge, product.old_price and pounds(product.old_price)
    return {
        "name": product.name,
        "image": product.image_path,
        "category": product.category,
        "price": product.price_text,
        "old_price": element("del", old_price, {"class": "old-price"}) if old_price else NOTHING,
        "badge": element("span", badge, {"class": "badge"}) if badge else NOTHING,
        "disabled": "" if product.stock else " disabled",
    }


def _pager(current: int) -> Markup:
    def link(text: str | int, number: int, kind: str, **more: str) -> Markup:
        path = "/" if number == 1 else f"/?page={number}"
        return element("a", text, {"class": kind, **more, "href": path})

    links = [link(number, number, "page") for number in range(1, LAST_PAGE + 1)]
    links[current - 1] = element("span", current, {"class": "current", "aria-current": "page"})
    if current > 1:
        links.insert(0, link("Previous", current - 1, "previous", rel="prev"))
    if current < LAST_PAGE:
        links.append(link("Next", current + 1, "next", rel="next"))
    return join(links)


def _metadata(product: Product, base_url: str) -> Markup:
    url, image = urljoin(base_url, product.path), urljoin(base_url, product.image_path)
    availability = "InStock" if product.stock else "OutOfStock"
    linked_data = {
        "@context": "https://schema.org",
        "@type": "Product",
        "name": product.name,
        "sku": product.sku,
        "category": product.category,
        "description": product.description,
        "image": image,
        "offers": {
            "@type": "Offer",
            "url": url,
            "price": str(product.price),
            "priceCurrency": "GBP",
            "availability": f"https://schema.org/{availability}",
        },
    }
    facts = {"name": product.name, "description": product.description, "image": image}
    open_graph = render("open_graph", **facts, url=url, price=str(product.price))
    return join([open_graph, json_ld(linked_data)])
