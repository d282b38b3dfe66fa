"""Pages for the benchmarks."""


def shop(rows, words):
    cards = (
        f'<li class="card"><img src="data:," alt=""><h3><a href="/{n}">Item {n}</a></h3>'
        f'<p class="about">{f"word{n} " * words}</p><div class="offer"><span class="price">'
        f'£{n % 97}.50</span> <span class="tag">New</span></div><button>Buy</button></li>'
        for n in range(rows)
    )
    return f"<!doctype html><h1>Shop</h1><ul>{''.join(cards)}</ul>"
