"""Which address of the shop gives what."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus

from rowpick_app.demo import pages
from rowpick_app.demo.catalogue import PRODUCTS, Product
from rowpick_app.demo.files import read_text
from rowpick_app.demo.pictures import picture

_SVG = "image/svg+xml"


@dataclass(frozen=True)
class Request:
    base_url: str
    path: str
    query: Mapping[str, str]


@dataclass(frozen=True)
class Response:
    text: str
    media_type: str = "text/html"
    status: HTTPStatus = HTTPStatus.OK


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


def _not_found(_request: Request) -> Response:
    return Response(pages.not_found_page(), status=HTTPStatus.NOT_FOUND)


_ROUTES: dict[str, Callable[[Request], Response]] = {
    "/": _list,
    "/basket": lambda _request: Response(pages.basket_page()),
    "/stockists": lambda _request: Response(pages.stockists_page()),
    "/favicon.svg": partial(_static, "favicon.svg", _SVG),
    "/robots.txt": partial(_static, "robots.txt", "text/plain"),
    "/shop.css": partial(_static, "shop.css", "text/css"),
    "/shop.js": partial(_static, "shop.js", "text/javascript"),
    **{product.path: partial(_product, product) for product in PRODUCTS},
    **{product.image_path: partial(_picture, product) for product in PRODUCTS},
}
