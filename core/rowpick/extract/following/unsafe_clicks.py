"""Buttons that plainly buy, delete or send, which no run clicks in every row unasked.

Only the button's own words count. A row's text may say anything, and a POST may only reveal.
"""

import re

from rowpick.document.nodes import Element, TreeNode, element_of
from rowpick.document.visible_text import collapse, visible_text
from rowpick.extract.following.unsafe_links import is_command, is_unsafe_address, words_of

_ACTING = frozenset(
    words_of(
        "buy purchase checkout pay bid book reserve subscribe donate send submit apply publish "
        "order add like follow invite accept confirm archive block report "
        "kaufen bestellen bezahlen buchen reservieren senden absenden abschicken bewerben bieten "
        "abonnieren hinzufugen acheter achetez commander payer reserver envoyer postuler ajouter "
        "comprar compra pagar pedir reservar enviar anadir agregar adicionar encomendar "
        "acquista ordina paga prenota invia aggiungi kopen koop bestel betalen verzenden "
        "versturen toevoegen kop kjop kob bestall skicka osta tilaa laheta kup kupuj zamow wyslij "
        "dodaj koupit objednat odeslat megveszem cumpara trimite gonder beli kirim mua "
        "купить заказать оплатить отправить купити замовити надіслати αγορα شراء اشتر ارسال"
    )
)
_BASKET = re.compile(
    r"\b(to (my )?(cart|basket|bag|trolley)|in den (warenkorb|einkaufswagen)|au panier"
    r"|(al|a la|ao|nel) (carrito|cesta|carrinho|carrello)|in (de |het )?winkel(wagen|mand)\w*"
    r"|do (koszyka|kosiku)|i (varukorg|handlekurv|kurv)\w*|sepete ekle|satin al|в корзину)\b"
    r"|购买|購買|購入|注文する|下单|购物车|購物車|カートに|送信|发送|删除|刪除|削除|구매|장바구니|삭제"
)
# "Order details", "View order" and "Book info" are about a thing, and do nothing to it.
_LOOKING = frozenset(
    words_of(
        "show view see open read reveal preview display detail details info information more "
        "history status summary number list anzeigen ansehen voir afficher detalles detalhes ver "
        "mostrar dettagli vedi mostra bekijk"
    )
)
# These name a thing as often as a deed, so they count only with nothing else but an adverb.
_NOUNS_TOO = frozenset(words_of("order book report archive block like reserve compra bid"))
_ADVERBS = frozenset(words_of("now again it this online here today"))
_CONTROLS = "descendant-or-self::*[self::a or self::button or self::input or @role='button']"
_MOST_WORDS = 5


def unsafe_click(node: TreeNode) -> str | None:
    """The words of what a click on the node would press, if that plainly changes something."""
    element = element_of(node)
    around = next(element.iterancestors("a", "button"), None)
    is_control = element.tag in ("a", "button", "input") or element.get("role") == "button"
    control = element if around is None else around
    if around is None and not is_control:
        # A click on a wrapper goes to its only control, unless it has words of its own.
        inside = element.xpath(_CONTROLS)
        if len(inside) == 1 and visible_text(inside[0]) == visible_text(element):
            control, is_control = inside[0], True
        elif len(element.findall("*")) > 1:
            return None
    labels = _labels(control)
    if said := next(filter(_acts, labels), None):
        return said
    if _is_wired_to_change(control):
        return next(iter(labels), "a button without words")
    return None


def _labels(control: Element) -> list[str]:
    others = control.xpath("@aria-label | @title | self::input/@value | self::input/@alt")
    text = visible_text(control)
    pictured = [] if text else control.xpath(".//*/@alt | .//*/@aria-label | .//*/@title")
    return [label for label in map(collapse, (text, *others, *pictured)) if label]


def _acts(label: str) -> bool:
    words = [word for word in words_of(label[:200]) if any(map(str.isalpha, word))]
    if not words or not _LOOKING.isdisjoint(words):
        return False
    if len(words) > _MOST_WORDS:
        return False
    if _BASKET.search(f"{' '.join(words)} {label}") or is_command(label):
        return True
    # German and Dutch put the verb last.
    verbs = {words[0], words[-1]} if words[-1].endswith("en") or len(words) == 2 else {words[0]}
    is_bare = len(set(words) - _ADVERBS) == 1 and not re.search(r"\d", label)
    is_placed = words[0] == "place" and words[-1] in ("order", "bid")
    return is_placed or not verbs.isdisjoint(_ACTING if is_bare else _ACTING - _NOUNS_TOO)


def _is_wired_to_change(control: Element) -> bool:
    """Whether its markup says so, in whatever language its caption is."""
    for name, value in control.items():
        if re.fullmatch(r"(data-)?hx-delete", name):
            return True
        if name.endswith("method") and value.lower() == "delete":
            return True
    if is_unsafe_address(re.sub(r"[?#].*", "", control.get("href", "")).removeprefix("javascript")):
        return True
    if visible_text(control):
        return False
    classes = " ".join(each.get("class", "") for each in control.iter("*"))
    return not {"trash", "delete", "remove", "cart", "basket"}.isdisjoint(words_of(classes))
