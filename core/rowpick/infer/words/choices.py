"""What sites call the controls that change how a list is shown, and not which rows it has."""

import re

TABS = re.compile(r"(?<![a-z])(tabs?|pills?|tabbed|swatch\w*|segmented)(?![a-z])", re.I)
OF_A_PAGER_OR_SLIDES = re.compile(r"pagin|pager|carousel|slick|swiper|breadcrumb|rating", re.I)

# These are looked for in a control's names and its label.
SETTING = re.compile(
    r"(?<![a-z])(sort\w*|order(ing|by|_by)?|orden\w*|ordina\w*|tri|trier|reihenfolge|sırala\w*"
    r"|řa[dz]\w*|per.?page|page.?size|page.?len\w*|limit|length|rpp|ppp|lang\w*|locale|lng|sprache"
    r"|idioma|lingua|taal|språk|język|currenc\w*|währung|devise|moneda|moeda|valuta|waluta|theme"
    r"|layout|view.?(mode|as|type)|display|ansicht|affichage|qty|quantity|menge|anzahl|quantité"
    r"|cantidad|time.?zone|units?)(?![a-z])|сортир|язык|валют|並び|表示件数|言語|排序|语言|정렬",
    re.I,
)
# These are looked for in its choices' labels and values.
OF_AN_ORDER = re.compile(
    r"(?<![a-z])(asc|desc|(a|de)scend\w*|(low|high)(est)?.{1,4}(high|low|first)|newest|oldest"
    r"|latest|relevan\w*|popular\w*|a ?[-–→] ?z|z ?[-–→] ?a|(auf|ab)steigend|(dé)?croissant"
    r"|(de)?crescente|(op|af)lopend|rosnąco|malejąco)(?![a-z])|[↑↓▲▼]|возраст|убыван|順$",
    re.I,
)
OF_A_LAYOUT = re.compile(
    r"(grid|list|table|map|tiles?|cards?|gallery|compact|light|dark|liste|raster|karte|kacheln"
    r"|grille|carte|lista|mapa|cuadrícula|tabla)( view)?",
    re.I,
)
EVERYTHING = re.compile(
    r"\W*((show |view )?all|any|everything|alle[sn]?|tou(s|t|tes)|tod[oa]s?|tutt[ieo]|alla|kaikki"
    r"|wszystk\w+|vše\w*|tümü|hepsi|все|всё)(?!\w)|すべて|全て|全部|전체",
    re.I,
)
LANGUAGE = re.compile(
    r"\W*(العربية|čeština|dansk|deutsch|ελληνικά|english|español|suomi|français|עברית|magyar"
    r"|italiano|日本語|한국어|norsk|nederlands|polski|português|română|русский|svenska|türkçe"
    r"|українська|\w*中文|(cs|da|de|en|es|fi|fr|it|ja|ko|nl|pl|pt|ru|sv|tr|zh)([-_]\w\w)?$)",
    re.I,
)
CURRENCY = re.compile(
    r"[$€£¥₹₽₺]|\b(USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|INR|BRL|MXN|KRW)\b"
)
