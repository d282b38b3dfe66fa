"""Lists whose values are as varied as a real shop's."""

import random
from datetime import date, timedelta

_WORDS = ["oak", "linen", "copper", "small", "folding", "garden", "lamp", "stool", "kettle", "rug"]
SCRIPT = "<script>document.documentElement.className = 'scripted'</script>"


def products(count):
    """Yields a number, a name, a price and a day for each."""
    chance = random.Random(count)
    for number in range(count):
        name = f"{' '.join(chance.choices(_WORDS, k=3)).capitalize()} {number}"
        day = date(2020, 1, 1) + timedelta(chance.randrange(2000))
        yield number, name, f"£{chance.randrange(100, 300_000) / 100:,.2f}", f"{day:%d %B %Y}"


def cards(count, words=3, more=""):
    """`more` is markup for the end of each card."""
    chance = random.Random(words)
    each = (
        f'<li class="card" id="p{number}"><img src="data:," alt=""><h3><a href="/{number}">{name}'
        f'</a></h3><p class="about">{" ".join(chance.choices(_WORDS, k=words))}</p>'
        f'<div class="offer"><span class="price">{price}</span> <span class="added">{day}</span>'
        f"</div>{more}</li>"
        for number, name, price, day in products(count)
    )
    return f'<!doctype html><html lang="en-GB"><h1>Shop</h1><ul>{"".join(each)}</ul>'


def table(count):
    lines = (f"<tr><td>{'<td>'.join(values)}" for _, *values in products(count))
    head = "<tr><th>Name<th>Price<th>Added"
    return f'<!doctype html><html lang="en-GB"><h1>Prices</h1><table>{head}{"".join(lines)}</table>'
