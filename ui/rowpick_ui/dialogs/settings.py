"""A recipe's settings: its pace, its limits, what it sends, and how it reads data."""

import json
import math
import re
from functools import partial
from urllib.parse import unquote

from PySide6.QtWidgets import QDoubleSpinBox, QLineEdit, QTabWidget, QWidget

from rowpick.crawl.access import secret_hosts
from rowpick.crawl.http.language import in_language
from rowpick.document.parsing.json_text import parse_json
from rowpick.document.selecting.selectors import steps_of
from rowpick.errors import WrongInput
from rowpick.language.wording import shortened
from rowpick.recipe.edits import tidied
from rowpick.recipe.model import BY_LINK_HEADER, PageType, Paging, Recipe, Start
from rowpick.recipe.placeholders import SECRET, password_name, proxy_password_name
from rowpick.recipe.settings import Auth
from rowpick.recipe.starts import address_in, first_start
from rowpick.web.target import texts_in
from rowpick_ui.dialogs.form import FormDialog, checked, form, hint
from rowpick_ui.dialogs.secrets import keep_secret
from rowpick_ui.widgets.inputs import choice, line, lines, lines_in, number_in, tick, whole_number
from rowpick_ui.widgets.layouts import down, holding

_FORMATS = {
    None: "As the server says",
    "html": "A web page",
    "json": "JSON",
    "xml": "XML",
    "csv": "CSV",
}
_SEPARATORS = {None: "Work it out", ",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar"}
_LOGINS = {None: "None", "basic": "Basic", "digest": "Digest"}
_limit = partial(whole_number, least=1, none="No limit")
_SECRET_HEADER = re.compile(r"authorization|cookie|token|key|secret", re.IGNORECASE)


def _seconds(value: float, least: float) -> QDoubleSpinBox:
    box = QDoubleSpinBox(minimum=least, maximum=86_400, singleStep=0.5, suffix=" s", decimals=2)
    box.setValue(value)
    return box


class _LimitsTab:
    title = "Pace and limits"

    def __init__(self, recipe: Recipe) -> None:
        crawl = recipe.crawl
        self._delay, self._timeout = _seconds(crawl.delay, 0), _seconds(crawl.timeout, 0.5)
        size = math.ceil(crawl.max_megabytes)
        self._numbers = {
            "concurrency": ("Requests to a site at once", whole_number(crawl.concurrency, 1)),
            "retries": ("Tries after a failure", whole_number(crawl.retries, 0)),
            "max_pages": ("Most pages in a run", _limit(crawl.max_pages)),
            "max_per_depth": ("Most pages at each depth", _limit(crawl.max_per_depth)),
            "max_megabytes": ("Largest page, in MB", whole_number(size, 1)),
            "keep_pages": ("Runs that keep their pages", whole_number(crawl.keep_pages, 1)),
        }
        self._hosts = line(" ".join(crawl.hosts), "Such as docs.example.org")
        caption = "Open a row’s own page only if the row is new or changed"
        self._only_changed = tick(caption, crawl.only_changed)
        self.layout = form(
            ("Pause between requests", self._delay),
            ("Longest wait for a page", self._timeout),
            *self._numbers.values(),
            ("Other sites that links may lead to", self._hosts),
            self._only_changed,
            hint("A site’s robots.txt is always obeyed, and may ask for a longer pause."),
        )

    def apply(self, recipe: Recipe) -> Recipe:
        crawl = recipe.crawl.changed(
            **{name: number_in(box) for name, (_, box) in self._numbers.items()},
            delay=self._delay.value(),
            timeout=self._timeout.value(),
            hosts=tuple(self._hosts.text().replace(",", " ").split()),
            only_changed=self._only_changed.isChecked(),
        )
        return recipe.changed(crawl=crawl)


class _AccessTab:
    title = "Access"

    def __init__(self, recipe: Recipe) -> None:
        http, auth = recipe.http, recipe.http.auth
        others = {n: value for n, value in http.headers.items() if n.lower() != "user-agent"}
        agent = next((value for name, value in http.headers.items() if name not in others), "")
        self._agent = line(agent, "Such as Ann’s research, ann@example.org")
        self._language = line(http.language, "Any. Or one such as de or en-GB")
        headers = (f"{name}: {value}" for name, value in others.items())
        self._headers = lines(headers, "Headers", "Such as X-Requested-With: XMLHttpRequest", 70)
        self._kind = choice(_LOGINS, auth and auth.type)
        self._user = line(auth.user if auth else "")
        self._password = line(example="Unchanged" if auth and auth.password else "")
        self._password.setEchoMode(QLineEdit.EchoMode.Password)
        self._proxy = line(http.proxy, "http://host:3128 or socks5h://host:1080")
        self.secrets: dict[str, str] = {}
        self.layout = form(
            ("Ask for pages in the language", self._language),
            ("Introduce yourself as", self._agent),
            ("Headers", self._headers),
            ("Password box of the browser", self._kind),
            ("User", self._user),
            ("Password", self._password),
            ("Proxy", self._proxy),
            hint(
                "Headers and passwords go only to the start addresses’ own sites. "
                "Passwords and keys are kept in the system’s keyring, and never in the recipe. "
                "For a login form, use Recipe > Log In."
            ),
        )

    def apply(self, recipe: Recipe) -> Recipe:
        self.secrets, site = {}, password_name(first_start(recipe).target.url)
        headers = {"User-Agent": agent} if (agent := self._agent.text().strip()) else {}
        for text in lines_in(self._headers):
            name, colon, value = map(str.strip, text.partition(":"))
            if not colon:
                wrong = shortened(text)
                raise WrongInput(f"A header is written like Name: value, and “{wrong}” is not.")
            if _SECRET_HEADER.search(name) and not SECRET.search(value):
                value = self._hidden(site.replace("password", tidied(name)), value)
            headers[name] = value
        auth = None
        if kind := self._kind.currentData():
            earlier = recipe.http.auth.password if recipe.http.auth else ""
            password = self._hidden(site, typed) if (typed := self._password.text()) else earlier
            auth = Auth(type=kind, user=self._user.text(), password=password)
        proxy = re.sub(
            r"(//[^:/@]*:)(?!\{secret:)(.+)(?=@)",
            lambda f: f[1] + self._hidden(proxy_password_name(f.string), unquote(f[2])),
            self._proxy.text().strip(),
        )
        language = self._language.text().strip().replace("_", "-") or None
        http = recipe.http.changed(headers=headers, auth=auth, proxy=proxy or None)
        return in_language(recipe.changed(http=http), language)

    def _hidden(self, name: str, value: str) -> str:
        self.secrets[name] = value
        return f"{{secret:{name}}}"


class _DataTab:
    title = "Data"

    def __init__(self, recipe: Recipe, page_name: str) -> None:
        self._page_name, page = page_name, recipe.pages[page_name]
        self._format = choice(_FORMATS, page.format)
        self._encoding = line(page.encoding or "", "As the page says, or such as windows-1252")
        separator = page.csv.separator
        own = {} if separator in _SEPARATORS else {separator: str(separator)}
        self._separator = choice(_SEPARATORS | own, separator)
        self._quote = line(page.csv.quote)
        self._quote.setMaxLength(1)
        header = page.csv.header
        row = None if header is True or isinstance(header, tuple) else int(header)
        self._header = whole_number(row, 0, "Work it out")
        paging = page.next if isinstance(page.next, Paging) else None
        self._parameter = line(paging.param if paging else "", "Such as page, offset or after")
        self._step = whole_number(page.step, 1, "Not counted")
        cursor = " ".join(steps_of(paging.select)) if paging and paging.select else ""
        self._cursor = line(cursor, "Such as $.next_cursor")
        self._by_header = tick("The Link header names the next page", page.is_paged_by_header)
        example = 'Empty for a usual request. Or name=value lines, or {"json": 1}'
        self._body = lines(_body_lines(recipe.start[0]), "Body of a POST", example, 70)
        self._shown = self._cursor.text(), self._body.toPlainText()
        self.layout = form(
            ("Read the page as", self._format),
            ("Encoding", self._encoding),
            ("CSV separator", self._separator),
            ("CSV quotation mark", self._quote),
            ("CSV header’s row (0: none)", self._header),
            ("Next page by the parameter", self._parameter),
            ("…which counts up by", self._step),
            ("…or takes the value at", self._cursor),
            self._by_header,
            ("Send to the first address", self._body),
        )

    def apply(self, recipe: Recipe) -> Recipe:
        page = recipe.pages[self._page_name]
        row = number_in(self._header)
        usual = page.csv.header if isinstance(page.csv.header, tuple) else True
        csv = page.csv.changed(
            separator=self._separator.currentData(),
            quote=self._quote.text(),
            header=usual if row is None else row or False,
        )
        page = page.changed(
            format=self._format.currentData(),
            encoding=self._encoding.text().strip() or None,
            csv=csv,
            next=BY_LINK_HEADER if self._by_header.isChecked() else self._paging(page),
        )
        recipe = recipe.with_page(self._page_name, page)
        if self._body.toPlainText() == self._shown[1]:
            return recipe
        start = _with_body(recipe.start[0], self._body.toPlainText())
        return recipe.changed(start=(start, *recipe.start[1:]))

    def _paging(self, page: PageType) -> object:
        if not (parameter := self._parameter.text().strip()):
            return None if isinstance(page.next, Paging) else page.next
        is_unchanged = self._cursor.text() == self._shown[0] != ""
        cursor = page.next_selector if is_unchanged else self._cursor.text().strip()
        step = number_in(self._step)
        return Paging.model_construct(select=cursor or None, param=parameter, step=step)


def ask_settings(parent: QWidget, recipe: Recipe, page_name: str) -> Recipe | None:
    limits, access, data = _LimitsTab(recipe), _AccessTab(recipe), _DataTab(recipe, page_name)
    tabs = QTabWidget()
    tabs.tabBar().setAccessibleName("Kinds of setting")
    for section in (limits, access, data):
        section.layout.setContentsMargins(4, 12, 4, 4)
        tabs.addTab(holding(section.layout), section.title)

    def read() -> Recipe:
        changed = checked(data.apply(access.apply(limits.apply(recipe))))
        for name, value in access.secrets.items():
            keep_secret(name, value, secret_hosts(changed)[name])
        return changed

    return FormDialog(parent, "Settings", down(tabs), width=620).ask(read)


def _body_lines(start: str | Start) -> list[str]:
    if isinstance(start, str) or start.body is None:
        return []
    if start.json_ is not None:
        return [json.dumps(start.json_, ensure_ascii=False)]
    return [f"{name}={value}" for name, values in start.body.items() for value in texts_in(values)]


def _with_body(start: str | Start, text: str) -> Start:
    plain = Start(url=address_in(start), page=None if isinstance(start, str) else start.page)
    if text.lstrip().startswith("{"):
        return plain.changed(json_=parse_json(text))
    fields: dict[str, list[str]] = {}
    for name, _, value in (each.partition("=") for each in text.splitlines() if each.strip()):
        fields.setdefault(name.strip(), []).append(value.strip())
    values = {name: each if each[1:] else each[0] for name, each in fields.items()}
    return plain.changed(form=values or None)
