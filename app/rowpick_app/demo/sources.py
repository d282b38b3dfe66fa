"""The shop as data: a sitemap, a feed and JSON."""

import json
from html import escape
from urllib.parse import urljoin

from rowpick_app.demo.catalogue import PRODUCTS, Product

_PER_REQUEST = 10
_NEWS = 6


def sitemap(base_url: str) -> str:
    paths = ("/", "/stockists", *(product.path for product in PRODUCTS))
    entries = "".join(f"<url><loc>{urljoin(base_url, path)}</loc></url>" for path in paths)
    return f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>'


def feed(base_url: str) -> str:
    items = "".join(
        f"<item><title>{escape(product.name)}</title><link>{urljoin(base_url, product.path)}</link>"
        f"<pubDate>{28 - 4 * number:02} Mar 2025 09:00:00 GMT</pubDate>"
        f"<description>{escape(f'<p>Now <b>{product.price_text}</b></p>')}</description></item>"
        for number, product in enumerate(PRODUCTS[:_NEWS])
    )
    return f'<rss version="2.0"><channel><title>New in the shop</title>{items}</channel></rss>'


def products_from(offset: int) -> str:
    records = list(map(_record, PRODUCTS[offset : offset + _PER_REQUEST]))
    return json.dumps({"total": len(PRODUCTS), "products": records})


def price_list() -> str:
    return json.dumps({"products": list(map(_record, PRODUCTS))})


def quick_view(product: Product) -> str:
    shown = {"name": product.name, "description": product.description, "stock": product.stock_text}
    return json.dumps(shown)


def _record(product: Product) -> dict[str, object]:
    return {
        "sku": product.sku,
        "name": product.name,
        "category": product.category,
        "price": float(product.price),
        "stock": product.stock,
    }
