"""What the demo shop sells, in the order of its list, and where."""

import tomllib
from dataclasses import dataclass
from decimal import Decimal

from rowpick_app.demo.files import read_text


@dataclass(frozen=True)
class Product:
    name: str
    slug: str
    sku: str
    category: str
    price: Decimal
    stock: int
    description: str
    specification: dict[str, str]
    drawing: str
    colour: str
    old_price: Decimal | None = None
    badge: str | None = None

    @property
    def path(self) -> str:
        return f"/products/{self.slug}"

    @property
    def image_path(self) -> str:
        return f"/images/{self.slug}.svg"

    @property
    def price_text(self) -> str:
        return pounds(self.price)

    @property
    def stock_text(self) -> str:
        return f"{self.stock} in stock" if self.stock else "Sold out"


@dataclass(frozen=True)
class Stockist:
    name: str
    town: str
    days: str
    carries: str


def pounds(amount: Decimal) -> str:
    return f"£{amount:.2f}"


_CATALOGUE = tomllib.loads(read_text("catalogue.toml"), parse_float=Decimal)

PRODUCTS = tuple(Product(**entry) for entry in _CATALOGUE["products"])
STOCKISTS = tuple(Stockist(**entry) for entry in _CATALOGUE["stockists"])
