import pytest

from rowpick.document.parsing.formats import parse_document
from rowpick.document.selecting.selectors import select
from rowpick.extract.following.unsafe_clicks import unsafe_click


def verdict(markup):
    document = parse_document(
        f"<meta charset=utf-8>{markup}".encode(), "http://a.test/", "text/html"
    )
    return unsafe_click(select("#x", document)[0])


@pytest.mark.parametrize(
    "words",
    [
        *("Buy now", "Add to cart", "Delete", "Send message", "Order now", "Place order", "Book"),
        *(
            "Jetzt kaufen",
            "In den Warenkorb",
            "Ajouter au panier",
            "Eliminar",
            "Купить",
            "立即购买",
        ),
        "Buy for $12.50",
    ],
)
def test_a_button_that_buys_deletes_or_sends_is_named(words):
    assert verdict(f"<button id=x>{words}</button>") == words
    assert verdict(f"<div id=x><button>{words}</button></div>") == words
    assert verdict(f"<button aria-label='{words}'><i id=x></i></button>") == words


@pytest.mark.parametrize(
    "markup",
    [
        "<button id=x hx-post=/phone>Show phone</button>",
        "<button id=x>Order details</button>",
        "<button id=x>Order 1042</button>",
        "<button id=x>Quick view</button>",
        "<button id=x>Book of hours</button>",
        "<button id=x>Nummer anzeigen</button>",
        "<li id=x><h3>Buy</h3><p>A novel</p></li>",
        "<li id=x><h3>Lamp</h3><button>Add to cart</button></li>",
        "<img id=x alt=Marker>",
    ],
)
def test_what_only_shows_something_is_safe(markup):
    assert verdict(markup) is None


def test_markup_tells_where_the_words_do_not():
    assert verdict("<button id=x><i class='fa fa-trash'></i></button>")
    assert verdict("<a id=x data-method=delete href=/items/3>Poistaa se</a>")
