"""What the demo shop sells, in the order of its list, and where."""

import tomllib
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from rowpick_app.demo.files import read_text


@dataclass(frozen=True)
class Product:
    name: str
    slug: str
    sku: str
    category: str
    price: Decimal
    old_price: Decimal | None
    stock: int
    badge: str | None
    description: str
    specification: tuple[tuple[str, str], ...]
    drawing: str
    colour: str

    @property
    def path(self) -> str:
        return f"/products/{self.slug}"

    @property
    def image_path(self) -> str:
        return f"/images/{self.slug}.svg"

    @property
    def price_text(self) -> str:
        return _pounds(self.price)

    @property
    def old_price_text(self) -> str | None:
        return None if self.old_price is None else _pounds(self.old_price)

    @property
    def stock_text(self) -> str:
        return f"{self.stock} in stock" if self.stock else "Sold out"


@dataclass(frozen=True)
class Stockist:
    name: str
    town: str
    days: str
    carries: str


def _pounds(amount: Decimal) -> str:
    return f"£{amount:.2f}"


def _product(entry: dict[str, Any]) -> Product:
    return Product(
        name=entry["name"],
        slug=entry["slug"],
        sku=entry["sku"],
        category=entry["category"],
        price=entry["price"],
        old_price=entry.get("old_price"),
        stock=entry["stock"],
        badge=entry.get("badge"),
        description=entry["description"],
        specification=tuple(entry["specification"].items()),
        drawing=entry["drawing"],
        colour=entry["colour"],
    )


_CATALOGUE = tomllib.loads(read_text("catalogue.toml"), parse_float=Decimal)

PRODUCTS = tuple(_product(entry) for entry in _CATALOGUE["products"])
STOCKISTS = tuple(Stockist(**entry) for entry in _CATALOGUE["stockists"])
