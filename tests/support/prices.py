"""Prices in pounds, as the window shows them once their column is a number."""

from decimal import Decimal


def as_numbers(prices):
    return [price and f"{Decimal(price[1:]).normalize():f}" for price in prices]


def previewed(prices):
    pairs = zip(prices, as_numbers(prices), strict=True)
    return [price and f"{price}  →  {number}" for price, number in pairs]
