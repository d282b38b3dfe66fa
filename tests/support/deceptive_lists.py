"""Lists of 24 teas that look whole, or right, until they are tried."""

from urllib.parse import parse_qs, urlsplit

KINDS = ("Assam", "Ceylon", "Keemun", "Oolong", "Sencha", "Yunnan")
GRADES = ("Leaf", "Tips", "Blend", "Pearls")
TEAS = [
    (f"{kind} {grade}", f"£{11 + 4 * row + column}.50")
    for row, kind in enumerate(KINDS)
    for column, grade in enumerate(GRADES)
]
SIZE = 6
STYLE = "<style>li.tea { height: 300px } .hand { cursor: pointer }</style>"
HELPERS = """const $ = (css) => document.querySelector(css);
  let at = 1;
  const part = (number) => fetch(`/part?page=${number}`).then((reply) => reply.text());
  const grow = async () => $("ul").insertAdjacentHTML("beforeend", await part(++at));
  const turn = async (number) => { $("ul").innerHTML = await part((at = number)) };
  const whenSeen = (element, then) => new IntersectionObserver(
    ([entry]) => entry.isIntersecting && then()).observe(element);
  const fill = async (row) => { row.querySelector(".price").textContent =
    await (await fetch(`/price?of=${row.querySelector("h3").textContent}`)).text() };
  const rows = () => [...document.querySelectorAll(".tea")];"""


def cards(number, price=None):
    return "".join(
        f'<li class="tea"><h3>{name}</h3><span class="price">{price or own}</span></li>'
        for name, own in TEAS[(number - 1) * SIZE : number * SIZE]
    )


def asked(request, name="page", default="1"):
    query = parse_qs(urlsplit(request.path).query) | parse_qs(request.body.decode())
    return query.get(name, [default])[0]


def page(script, after="", rows=None, box=""):
    rows = cards(1) if rows is None else rows
    return (
        f'<!doctype html><title>Teas</title>{STYLE}<h1>Teas</h1><div id="box" style="{box}">'
        f"<ul>{rows}</ul>{after}</div><script>{HELPERS}{script}</script>"
    )


def linked(script, price_on=lambda number: None):
    """Four pages with a plain next link."""

    def route(request):
        number = int(asked(request))
        link = f'<a rel="next" href="/?page={number + 1}">Next</a>' * (number < 4)
        return page(script, link, cards(number, price_on(number)))

    return route


def serve(site, route):
    site["/"] = route
    site["/part"] = lambda request: cards(int(asked(request)))
    site["/price"] = lambda request: dict(TEAS)[asked(request, "of")]


ENDLESS = page("whenSeen($('#end'), grow)", '<p id="end">&nbsp;</p>')
STALE = linked("rows().forEach(fill)", lambda number: "£99.00" if number > 1 else None)
