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
class Request:
    base_url: str
    path: str
    query: Mapping[str, str]
    """With the fields of a posted form."""
    cookies: str = ""


@dataclass(frozen=True)
class Response:
    text: str
    media_type: str = "text/html"
    status: HTTPStatus = HTTPStatus.OK
    headers: Mapping[str, str] = field(default_factory=dict)


def respond(request: Request) -> Response:
    return _ROUTES.get(request.path, _not_found)(request)


def _list(request: Request) -> Response:
    numbers = {str(number): number for number in range(1, pages.LAST_PAGE + 1)}
    number = numbers.get(request.query.get("page", "1"))
    return _not_found(request) if number is None else Response(pages.list_page(number))


def _product(product: Product, request: Request) -> Response:
    return Response(pages.product_page(product, request.base_url))


def _picture(product: Product, _request: Request) -> Response:
    return Response(picture(product), _SVG)


def _static(name: str, media_type: str, _request: Request) -> Response:
    return Response(read_text("static", name), media_type)


def _offset(request: Request) -> int:
    offset = request.query.get("offset", "")
    return int(offset[:9]) if offset.isdecimal() else 0


def _robots(request: Request) -> Response:
    text = f"User-agent: *\nDisallow: /basket\n\nSitemap: {request.base_url}sitemap.xml\n"
    return Response(text, "text/plain")


def _members(request: Request) -> Response:
    return Response(pages.orders_page()) if _MEMBER in request.cookies else _go_to("/login")


def _log_in(request: Request) -> Response:
    if request.query.get("password") == MEMBERS_PASSWORD:
        return _go_to("/members", f"{_MEMBER}; HttpOnly; Path=/")
    return Response(pages.login_page(MEMBERS_PASSWORD))


def _go_to(path: str, cookie: str | None = None) -> Response:
    headers = {"Location": path} | ({"Set-Cookie": cookie} if cookie else {})
    return Response("", status=HTTPStatus.SEE_OTHER, headers=headers)


def _not_found(_request: Request) -> Response:
    return Response(pages.not_found_page(), status=HTTPStatus.NOT_FOUND)


_ROUTES: dict[str, Callable[[Request], Response]] = {
    "/": _list,
    "/basket": lambda _request: Response(pages.basket_page()),
    "/stockists": lambda _request: Response(pages.stockists_page()),
    "/favicon.svg": partial(_static, "favicon.svg", _SVG),
    "/price-list": lambda _request: Response(pages.price_list_page()),
    "/gallery": lambda _request: Response(pages.gallery_page()),
    "/gallery/more": lambda request: Response(pages.cards_from(_offset(request))),
    "/members": _members,
    "/login": _log_in,
    "/logout": lambda _request: _go_to("/", "member=; Max-Age=0; Path=/"),
    "/robots.txt": _robots,
    "/sitemap.xml": lambda request: Response(sources.sitemap(request.base_url), "application/xml"),
    "/feed.xml": lambda request: Response(sources.feed(request.base_url), "application/rss+xml"),
    "/api/products": lambda request: Response(sources.products_from(_offset(request)), _JSON),
    "/api/prices.json": lambda _request: Response(sources.price_list(), _JSON),
    "/shop.css": partial(_static, "shop.css", "text/css"),
    "/shop.js": partial(_static, "shop.js", "text/javascript"),
    **{product.path: partial(_product, product) for product in PRODUCTS},
    **{product.image_path: partial(_picture, product) for product in PRODUCTS},
}
