"""Which address of the shop gives what."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from http import HTTPStatus

from rowpick_app.demo import pages, sources
from rowpick_app.demo.catalogue import PRODUCTS, Product
from rowpick_app.demo.files import read_text
from rowpick_app.demo.pictures import picture

MEMBERS_PASSWORD = "earl-grey"
_MEMBER = "member=yes"
_JSON = "application/json"
_SVG = "image/svg+xml"


@dataclass(frozen=True)
class DemoRequest:
    base_url: str
    path: str
    query: Mapping[str, str]
    """The address's parameters, together with the fields of a posted form."""
    cookies: str = ""


@dataclass(frozen=True)
class DemoReply:
    text: str
    media_type: str = "text/html"
    status: HTTPStatus = HTTPStatus.OK
    headers: Mapping[str, str] = field(default_factory=dict)


def respond(request: DemoRequest) -> DemoReply:
    return _ROUTES.get(request.path, _not_found)(request)


def _list(request: DemoRequest) -> DemoReply:
    numbers = {str(number): number for number in range(1, pages.LAST_PAGE + 1)}
    number = numbers.get(request.query.get("page", "1"))
    return _not_found(request) if number is None else DemoReply(pages.list_page(number))


def _product(product: Product, request: DemoRequest) -> DemoReply:
    if request.path == product.image_path:
        return DemoReply(picture(product), _SVG)
    return DemoReply(pages.product_page(product, request.base_url))


def _tea(request: DemoRequest) -> DemoReply:
    return DemoReply(pages.tea_page(pages.TEAS[request.path]))


def _quick_view(request: DemoRequest) -> DemoReply:
    product = next((each for each in PRODUCTS if each.sku == request.query.get("sku")), None)
    return _not_found(request) if product is None else DemoReply(sources.quick_view(product), _JSON)


def _offset(request: DemoRequest) -> int:
    offset = request.query.get("offset", "")
    return int(offset[:9]) if offset.isdecimal() else 0


def _robots(request: DemoRequest) -> DemoReply:
    text = f"User-agent: *\nDisallow: /basket\n\nSitemap: {request.base_url}sitemap.xml\n"
    return DemoReply(text, "text/plain")


def _members(request: DemoRequest) -> DemoReply:
    return DemoReply(pages.orders_page()) if _MEMBER in request.cookies else _go_to("/login")


def _log_in(request: DemoRequest) -> DemoReply:
    if request.query.get("password") == MEMBERS_PASSWORD:
        return _go_to("/members", f"{_MEMBER}; HttpOnly; Path=/")
    return DemoReply(pages.plain_page("login", "Log in", password=MEMBERS_PASSWORD))


def _go_to(path: str, cookie: str | None = None) -> DemoReply:
    headers = {"Location": path} | ({"Set-Cookie": cookie} if cookie else {})
    return DemoReply("", status=HTTPStatus.SEE_OTHER, headers=headers)


def _not_found(_request: DemoRequest) -> DemoReply:
    return DemoReply(pages.plain_page("not_found", "Page not found"), status=HTTPStatus.NOT_FOUND)


_ROUTES: dict[str, Callable[[DemoRequest], DemoReply]] = {
    "/": _list,
    "/basket": lambda _request: DemoReply(pages.plain_page("basket", "Basket")),
    "/stockists": lambda _request: DemoReply(pages.stockists_page()),
    "/favicon.svg": lambda _request: DemoReply(read_text("static", "favicon.svg"), _SVG),
    "/price-list": lambda _request: DemoReply(pages.plain_page("price_list", "Price list")),
    "/gallery": lambda _request: DemoReply(pages.plain_page("gallery", "Gallery")),
    "/gallery/more": lambda request: DemoReply(pages.cards_from(_offset(request))),
    "/gifts": lambda _request: DemoReply(pages.gifts_page()),
    "/teas": lambda _request: DemoReply(pages.teas_page()),
    **dict.fromkeys(pages.TEAS, _tea),
    "/members": _members,
    "/login": _log_in,
    "/logout": lambda _request: _go_to("/", "member=; Max-Age=0; Path=/"),
    "/robots.txt": _robots,
    "/sitemap.xml": lambda request: DemoReply(sources.sitemap(request.base_url), "application/xml"),
    "/feed.xml": lambda request: DemoReply(sources.feed(request.base_url), "application/rss+xml"),
    "/api/products": lambda request: DemoReply(sources.products_from(_offset(request)), _JSON),
    "/api/prices.json": lambda _request: DemoReply(sources.price_list(), _JSON),
    "/api/quick-view": _quick_view,
    "/shop.css": lambda _request: DemoReply(read_text("static", "shop.css"), "text/css"),
    "/shop.js": lambda _request: DemoReply(read_text("static", "shop.js"), "text/javascript"),
    **{product.path: partial(_product, product) for product in PRODUCTS},
    **{product.image_path: partial(_product, product) for product in PRODUCTS},
}
