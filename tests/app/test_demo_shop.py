import json
import socket
from dataclasses import replace
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
import requests
from lxml import etree, html
from protego import Protego

from rowpick_app.demo.catalogue import PRODUCTS, STOCKISTS
from rowpick_app.demo.pages import product_page
from rowpick_app.demo.server import serve


@pytest.fixture(scope="module")
def shop():
    with serve(0) as base_url:
        yield base_url.removesuffix("/")


def get(url):
    return requests.get(url, timeout=30)


def read(url):
    response = get(url)
    response.raise_for_status()
    return html.fromstring(response.text)


def texts(node, selector):
    return [match.text_content() for match in node.cssselect(selector)]


def linked_data(page):
    (text,) = texts(page, 'script[type="application/ld+json"]')
    return json.loads(text)


def test_following_next_lists_the_catalogue_in_three_pages_of_twelve(shop):
    pages = [read(shop)]
    while links := pages[-1].cssselect("a.next"):
        pages.append(read(shop + links[0].get("href")))

    cards = [page.cssselect("article.product") for page in pages]
    assert [len(on_page) for on_page in cards] == [12, 12, 12]
    assert [
        (*texts(card, "h3 > a, .price"), *card.xpath("h3/a/@href"))
        for on_page in cards
        for card in on_page
    ] == [(product.name, product.price_text, product.path) for product in PRODUCTS]
    assert [texts(page, ".pager a") for page in pages] == [
        ["2", "3", "Next"],
        ["Previous", "1", "3", "Next"],
        ["Previous", "1", "2"],
    ]


def test_the_list_has_the_gaps_and_the_stray_tile_of_a_real_one(shop):
    page = read(shop)

    assert 0 < len(page.cssselect("article.product .badge")) < 12
    assert 0 < len(page.cssselect("article.product del.old-price")) < 12
    assert len(page.cssselect(".products > :not(.product)")) == 1


def test_each_product_has_its_own_page(shop):
    for product in PRODUCTS:
        page = read(shop + product.path)

        assert texts(page, "h1, .price, p.stock") == [
            product.name,
            product.price_text,
            product.stock_text,
        ]
        lines = [tuple(texts(line, "th, td")) for line in page.cssselect(".specification tr")]
        assert lines == [*product.specification.items(), ("Item code", product.sku)]
        assert linked_data(page)["offers"]["url"] == shop + product.path
        assert page.xpath("//meta[@property='og:title']/@content") == [product.name]


def test_text_that_looks_like_markup_stays_text():
    name = '</script><b>"Tea" &amp; $cake'
    page = html.fromstring(product_page(replace(PRODUCTS[0], name=name), "http://127.0.0.1/"))

    assert texts(page, "h1") == page.xpath("//img/@alt") == [name]
    assert linked_data(page)["name"] == name


def test_each_product_has_a_picture(shop):
    for product in PRODUCTS:
        response = get(shop + product.image_path)

        assert response.headers["Content-Type"].startswith("image/svg+xml")
        assert etree.fromstring(response.content).tag == "{http://www.w3.org/2000/svg}svg"


@pytest.mark.parametrize("path", ["/", PRODUCTS[0].path, "/stockists", "/basket"])
def test_everything_a_page_refers_to_is_in_the_shop(shop, path):
    addresses = set(read(shop + path).xpath("//@href | //@src"))

    assert [address for address in addresses if not address.startswith("/")] == []
    assert {get(shop + address).status_code for address in addresses} == {200}


def test_stockists_are_a_plain_table(shop):
    page = read(shop + "/stockists")

    assert texts(page, "thead th") == ["Shop", "Town", "Open", "Carries"]
    assert texts(page, "tbody td:first-child") == [stockist.name for stockist in STOCKISTS]


def test_robots_txt_bars_only_the_basket(shop):
    rules = Protego.parse(get(shop + "/robots.txt").text)
    paths = ["/", "/?page=2", "/basket", "/stockists", PRODUCTS[0].path]

    assert [path for path in paths if not rules.can_fetch(shop + path, "rowpick")] == ["/basket"]


@pytest.mark.parametrize("path", ["/nowhere", "/products/none", "/?page=0", "/?page=4", "/?page=x"])
def test_an_unknown_address_gets_a_page_that_says_so(shop, path):
    response = get(shop + path)

    assert response.status_code == 404
    assert texts(html.fromstring(response.text), "h1") == ["Page not found"]


def test_a_taken_port_is_left_to_its_owner(shop):
    with serve(urlsplit(shop).port) as second:
        assert urlsplit(second).port != urlsplit(shop).port
        assert get(second).ok


def test_a_port_can_be_used_again_at_once():
    with serve(0) as first:
        assert get(first).ok
    with serve(urlsplit(first).port) as second:
        assert second == first


def test_a_connection_is_kept_alive_quietly_until_the_shop_closes(capfd):
    with serve(0) as base_url:
        connection = HTTPConnection(urlsplit(base_url).netloc, timeout=30)
        bodies = []
        for method in ("HEAD", "GET"):
            connection.request(method, "/robots.txt")
            bodies.append(connection.getresponse().read())

    with connection.sock as kept_alive:
        assert kept_alive.recv(1) == b""
    assert [body[:13] for body in bodies] == [b"", b"User-agent: *"]
    assert capfd.readouterr() == ("", "")
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection((connection.host, connection.port))
