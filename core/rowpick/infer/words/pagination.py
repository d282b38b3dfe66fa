"""How pagers say "next" and its opposites, mark the present page, and state a total."""

import re

_NEXT = (
    r"next|older|forward|weiter|nächste[rs]?|naechste|vor(wärts)?|ältere|suivante?s?|siguientes?"
    r"|próxim[ao]s?|proxim[ao]|seguinte|avançar|successiv[aoie]|avanti|prossim[ao]|seguente"
    r"|volgende|verder|oudere|nästa|neste|næste|äldre|seuraava\w*|næsta|następn\w+|dalej|další"
    r"|ďalši\w|ďalej|nasledujúc\w|následující|következő|tovább|următo\w+|urmato\w+|înainte"
    r"|sljedeć\w|sledeć\w|naslednj\w|naprej|järgmine|nākam\w+|kitas|toliau|sonraki|[iİ]leri"
    r"|següent|hurrengoa|επόμεν\w+|след(ующ\w+)?|далее|дальше|впер[её]д|наступн\w+|далі"
    r"|следващ\w*|напред|следећ\w|berikutnya|selanjutnya|seterusnya|tiếp( theo)?|sau|susunod"
    r"|التالي|التالية|بعدی|بعد|הבא|अगला|अगले|आगे|পরবর্তী|পরের"
)
# These scripts put no spaces around words.
_NEXT_UNSPACED = r"下一?[页頁]|[后後]一?[页頁]|次(へ|の|ページ|頁|$)|다음|ถัดไป|หน้าต่อไป"
_AROUND_NEXT = (
    r"go|to|the|view|show|see|page|pages|results?|posts?|entries|articles?|items?|products?"
    r"|stories|jobs|set|of|zur|seite|beiträge|einträge|p[aá]g(ina)?|la|à|aller|ir|a|vai|alla|ga|naar"
    r"|de|berichten|sida|side|sivu|strona|str[aá]n\w+|oldal|sayfa|σελίδα|страниц\w|сторінка|на"
    r"|halaman|trang|الصفحة|صفحه|עמוד|पृष्ठ|\d+"
)

SAYS_NEXT = re.compile(
    rf"(({_AROUND_NEXT}) )*({_NEXT})( ({_AROUND_NEXT}))*|.{{0,2}}({_NEXT_UNSPACED}).{{0,8}}", re.I
)
MENTIONS_NEXT = re.compile(rf"\b({_NEXT})\b", re.I)
SAYS_MORE = re.compile(
    r"((load|show|view|see) )?more( (results|posts|stories|articles|jobs|items|products))?"
    r"|mehr (laden|anzeigen)|(voir|afficher) plus|(ver|cargar|mostrar) m[aá]i?s|показать ещ[её]"
    r"|もっと見る|加载更多|더 ?보기",
    re.I,
)
SAYS_ELSEWHERE = re.compile(
    r"\b(prev(ious)?|last|first|newer|back|end|zurück|letzte|vorherige|précédente?|derni[eè]re?"
    r"|anterior|[uú]ltim[ao]|vorige|laatste|назад|пред\w*|последн\w+|конец)\b"
    r"|前へ|最後|[上前]一?[页頁]|[末尾][页頁]|이전|마지막",
    re.I,
)
ONE_ARROW = re.compile(r"[>›→❯⟩〉▶►▸➔➜➝⇒＞⟶]|-+>|=>")
TWO_ARROWS = re.compile(r">>|»|››|≫|＞＞")
PAGER_NAME = re.compile(r"pag(er|in|ing|enav|e-?_?(n[aou]|l[ia]|bar|s\b))|pgn|seiten", re.I)
NOT_A_PAGER = re.compile(r"carousel|slide|swiper|slick|gallery|calendar|datepicker|lightbox", re.I)
SAYS_COUNT = re.compile(
    r"(?<![a-z])(count|total|found|hits)|r[eéi]sul|items|produ[ck]|treffer|ergebnis|wynik|результ|найден|[件条筆건]",
    re.I,
)
SAYS_PAGES = re.compile(
    r"\d\s*(pages|seiten|p[aá]gin[ae]|stron|страниц|[页頁]|ページ|페이지)", re.I
)
_PAGE = r"page|seite|página|pagina|strona|страница|第|페이지|ページ|[页頁]|current"
PAGE_NUMBER = re.compile(rf"\W*(?:(?:{_PAGE})\W*){{0,2}}(\d{{1,5}})(?:\W*(?:{_PAGE}))?\W*", re.I)
_BOUND = r"(\d{1,3}(?:,\d{3})|\d{1,6})"
PAGE_RANGE = re.compile(rf"[\s\[(|]*{_BOUND}\s*(?:[-–—~～…]|\.\.+|to|bis|à)\s*{_BOUND}[\s\])|]*")
ELLIPSIS = re.compile(r"[\[( ]*(…|⋯|(\. ?){2,3}\.?|···)[\]) ]*")
EMPHASIS_TAGS = ("b", "strong", "em", "u")
WIDGET_NAME = re.compile(
    r"carousel|karussell|swiper|slick-|splide|(?<![a-z])(glide|owl-|tns-|embla)|flickity|slideshow"
    r"|slider|data-(bs-)?slide|date-?picker|flatpickr|lightbox",
    re.I,
)
SLID_ASIDE = re.compile(r"translate(X|3d)\(|scroll-snap-type: ?x", re.I)
SAYS_SLIDE = re.compile(r"\b(slide|image|photo|picture|bild|folie|diapositiv[ae]|imagen)\b", re.I)
SAYS_MONTH = re.compile(
    r"\b(month|monat|mois|mes|mês|mese|maand|månad|miesiąc|месяц)\b|[翌次下]の?个?月|다음 ?달", re.I
)
YEAR = re.compile(r"(?<!\d)(19|20)\d\d(?!\d)")
MONTH_IN_ADDRESS = re.compile(
    r"month=[\d-]+|(?<!\d)(?:19|20)\d\d[-/](?:0?[1-9]|1[0-2])/?(?:$|&)", re.I
)
PAGE_IN_ADDRESS = re.compile(
    r"(?:pa?ge?[a-z_]{0,6}|seite|pagina|[?&/_-]p|start|offset|from|skip)[=/_-]?(\d+)", re.IGNORECASE
)
MARKS_CURRENT = re.compile(
    r"current|active|selected|(?<![a-z])(cur|on|sel|now|this|here)(?![a-z])", re.I
)
NEXT_NAMES = frozenset({"next", "nextpostslink", "nextpage", "nextlink", "pagenext", "nxt"})
OTHER_NAMES = frozenset({"prev", "last", "first"})
FORWARD_NAME = re.compile(r"next|right|forward|older|more|suiv|weiter", re.IGNORECASE)
CURRENT_CLASS = re.compile(r"cur|active|sel|(?<![a-z])(on|now|this|here)", re.IGNORECASE)
POINTS_RIGHT = re.compile("right|forward", re.IGNORECASE)
