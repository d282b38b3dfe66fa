"""The shop's HTML pages."""

from math import ceil
from urllib.parse import urljoin

from rowpick_app.demo.catalogue import PRODUCTS, STOCKISTS, Product
from rowpick_app.demo.markup import NOTHING, Markup, element, join, json_ld, render

PRODUCTS_PER_PAGE = 12
LAST_PAGE = ceil(len(PRODUCTS) / PRODUCTS_PER_PAGE)
_CARDS_BEFORE_PROMOTION = 8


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
            for label, value in product.specification
        ),
    )
    return _page(product.name, content, metadata=_metadata(product, base_url))


def stockists_page() -> Markup:
    rows = (
        element("tr", join(element("td", cell) for cell in (s.name, s.town, s.days, s.carries)))
        for s in STOCKISTS
    )
    return _page("Stockists", render("stockists", rows=join(rows)))


def price_list_page() -> Markup:
    return _page("Price list", render("price_list"))


def gallery_page() -> Markup:
    return _page("Gallery", render("gallery"))


def cards_from(offset: int) -> Markup:
    return join(map(_card, PRODUCTS[offset : offset + PRODUCTS_PER_PAGE]))


def login_page(password: str) -> Markup:
    return _page("Log in", render("login", password=password))


def orders_page() -> Markup:
    orders = (
        (f"KC-{1040 + n}", p.name, f"{3 * n + 2} March 2025", p.price_text)
        for n, p in enumerate(PRODUCTS[::5])
    )
    rows = (element("tr", join(element("td", cell) for cell in order)) for order in orders)
    return _page("Your orders", render("orders", rows=join(rows)))


def basket_page() -> Markup:
    return _page("Basket", render("basket"))


def not_found_page() -> Markup:
    return _page("Page not found", render("not_found"))


def _page(title: str, content: Markup, metadata: Markup = NOTHING) -> Markup:
    return render("layout", title=title, metadata=metadata, content=content)


def _card(product: Product) -> Markup:
    return render("card", **_shown_everywhere(product), path=product.path)


def _shown_everywhere(product: Product) -> dict[str, str]:
    """The values that a card and a product page have in common."""
    badge, old_price = product.badge, product.old_price_text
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
    links = [
        element("span", number, {"class": "current", "aria-current": "page"})
        if number == current
        else element("a", number, {"class": "page", "href": _list_path(number)})
        for number in range(1, LAST_PAGE + 1)
    ]
    if current > 1:
        previous = {"class": "previous", "rel": "prev", "href": _list_path(current - 1)}
        links.insert(0, element("a", "Previous", previous))
    if current < LAST_PAGE:
        following = {"class": "next", "rel": "next", "href": _list_path(current + 1)}
        links.append(element("a", "Next", following))
    return join(links)


def _list_path(number: int) -> str:
    return "/" if number == 1 else f"/?page={number}"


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
    open_graph = render(
        "open_graph",
        name=product.name,
        description=product.description,
        url=url,
        image=image,
        price=str(product.price),
    )
    return join([open_graph, json_ld(linked_data)])
