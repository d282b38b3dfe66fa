"""Pagers in blocks are followed to their end, and widgets' arrows are not followed at all."""

import random
import re
from dataclasses import dataclass

import pytest
import tomlkit

from rowpick.document.selecting.selectors import select
from rowpick.extract.following.next_page import read_next
from rowpick.infer import UnreadPages, find_next, find_next_button, is_next_link, next_from_click
from rowpick.recipe.model import PageType
from tests.support.pages import each, page_of

CURRENT = {
    "bold": "<b>{label}</b>",
    "span": "<span>{label}</span>",
    "bare": "{label}",
    "bracketed": "[{label}]",
    "marked link": '<a class="active" href="{href}">{label}</a>',
    "aria": '<a aria-current="page" href="{href}">{label}</a>',
    "bold link": '<a href="{href}"><strong>{label}</strong></a>',
    "styled link": '<a style="font-weight: bold" href="{href}">{label}</a>',
    "dead link": '<a href="#">{label}</a>',
    "read aloud": '<span class="current">{label} <span class="sr-only">(current)</span></span>',
}
BLOCK_LINKS = {
    "ranges": ("{}-{}", "{}-{}"),
    "ellipsis": ("…", "…"),
    "dots": ("...", "..."),
    "arrows": ("«", "»"),
    "single arrows": ("&lt;", "&gt;"),
    "words": ("Previous", "Next"),
    "counted words": ("Previous {2}", "Next {2} pages"),
    "pictures": ('<img src="/prev.gif">', '<img src="/next.gif">'),
}
ADDRESSES = {"query": "/?p={n}", "path": "/page/{n}/", "offset": "/?start={offset}"}


@dataclass
class Pager:
    pages: int = 23
    size: int = 5
    current: str = "bold"
    blocks: str = "ellipsis"
    address: str = "query"
    item: str = "{}"
    separator: str = " "
    slides: bool = False
    offsets: bool = False
    has_ends: bool = False
    has_last_number: bool = False
    has_caption: bool = False
    has_sizes: bool = False
    wraps_numbers: bool = False
    is_named: bool = True
    twice: bool = False

    def href(self, n):
        return "/" if n == 1 else ADDRESSES[self.address].format(n=n, offset=(n - 1) * 25)

    def link(self, n, label):
        return self.item.format(f'<a href="{self.href(n)}">{label}</a>')

    def number(self, k, n):
        label = f"{k * 25 - 24}-{k * 25}" if self.offsets else k
        own = self.item.format(CURRENT[self.current].format(label=label, href=self.href(k)))
        return own if k == n else self.link(k, label)

    def markup(self, n):
        first = max(n - self.size // 2, 1) if self.slides else (n - 1) // self.size * self.size + 1
        last = min(first + self.size - 1, self.pages)
        back, on = BLOCK_LINKS[self.blocks]
        numbers = self.separator.join(self.number(k, n) for k in range(first, last + 1))
        parts = [f'<span class="nums">{numbers}</span>' if self.wraps_numbers else numbers]
        if first > 1:
            earlier = max(first - self.size, 1)
            parts.insert(0, self.link(earlier, back.format(earlier, first - 1, self.size)))
        if last < self.pages:
            end = min(last + self.size, self.pages)
            if self.has_last_number and end < self.pages:
                parts.append(self.number(self.pages, n))
            parts.append(self.link(last + 1, on.format(last + 1, end, end - last)))
        if self.has_ends:
            parts = [self.link(1, "First"), *parts, self.link(self.pages, "Last")]
        if self.has_sizes:
            parts += (self.item.format(f'<a href="/?size={k}">{k}</a>') for k in (50, 100))
        caption = f"Page {n} of {self.pages}: " if self.has_caption else ""
        name = ' class="pager"' if self.is_named else ""
        return f"<div{name}>{caption}{self.separator.join(parts)}</div>"

    def page(self, n):
        rows = "".join(f'<article><a href="/n/{n}{c}">Notice {n}{c}</a></article>' for c in "abc")
        above = self.markup(n) if self.twice else ""
        footer = '<footer><a href="/2026">2026</a> <a href="/about">»</a></footer>'
        return f"<h1>Notices</h1>{above}<main>{rows}</main>{self.markup(n)}{footer}"

    def document(self, n):
        return page_of(self.page(n), f"http://shop.test{self.href(n)}")

    def serve(self, site):
        for n in range(1, self.pages + 1):
            site[self.href(n)] = self.page(n)


def any_pager(seed):
    dice = random.Random(seed)
    pager = Pager(
        pages=dice.choice([2, 6, 10, 11, 14, 21]),
        size=dice.choice([3, 5, 10]),
        current=dice.choice([*CURRENT]),
        blocks=dice.choice([*BLOCK_LINKS]),
        address=dice.choice([*ADDRESSES]),
        item=dice.choice(["{}", "{}", "<li>{}</li>", '<span class="item">{}</span>']),
        separator=dice.choice([" ", " | ", "\n  ", "&nbsp;"]),
    )
    for switch in ("slides", "has_ends", "has_caption", "wraps_numbers", "twice", "offsets"):
        setattr(pager, switch, dice.random() < 0.25)
    pager.offsets &= pager.blocks != "ranges" and pager.current != "read aloud"
    pager.has_last_number, pager.has_sizes = (
        not pager.offsets and dice.random() < 0.2 for _ in "ab"
    )
    pager.has_caption &= not pager.offsets
    pager.is_named = pager.pages < 3 or dice.random() < 0.8
    return pager


def recipe(selector):
    page = {"rows": "article", "next": selector, "fields": {"name": "a"}}
    return tomlkit.dumps({"pages": {"list": page}})


def assert_reads_all(pager, selector, site, runner):
    pager.serve(site)
    got = runner.run(recipe(selector)).complete
    assert got["name"] == [f"Notice {n}{c}" for n in range(1, pager.pages + 1) for c in "abc"]
    assert site.paths == [pager.href(n) for n in range(1, pager.pages + 1)]
    assert not got.said


@pytest.mark.parametrize("seed", range(40))
def test_a_run_reads_every_page_once_and_in_order_with_no_alarm(seed, site, runner):
    pager = any_pager(seed)
    assert_reads_all(pager, find_next(pager.document(1)), site, runner)


@pytest.mark.parametrize("blocks", BLOCK_LINKS)
def test_a_click_on_the_link_to_the_next_block_skips_no_page(blocks, site, runner):
    pager = Pager(pages=12, blocks=blocks)
    document = pager.document(1)
    link = select(".pager a", document)[-1]
    assert is_next_link(document, link)
    assert_reads_all(pager, next_from_click(document, link), site, runner)


@pytest.mark.parametrize("blocks", BLOCK_LINKS)
def test_a_selector_from_the_last_page_of_a_block_goes_on_one_by_one(blocks, site, runner):
    pager = Pager(pages=12, blocks=blocks)
    assert_reads_all(pager, find_next(pager.document(5)), site, runner)


@pytest.mark.parametrize("blocks", ["ranges", "ellipsis", "arrows"])
def test_a_selector_from_a_short_list_holds_for_one_with_blocks(blocks, site, runner):
    short = Pager(pages=3).document(1)
    assert_reads_all(Pager(pages=12, blocks=blocks), find_next(short), site, runner)


@pytest.mark.parametrize("blocks", ["ranges", "ellipsis"])
def test_a_run_that_stops_at_the_end_of_a_block_raises_an_alarm(blocks, site, runner):
    Pager(blocks=blocks).serve(site)
    got = runner.run(recipe("//b/following-sibling::a[1][. > 0]"))
    assert got.status == 1
    assert "?p=6" in got.said


@pytest.mark.parametrize("address", ADDRESSES)
def test_a_run_that_jumps_from_block_to_block_raises_an_alarm(address, site, runner):
    pager = Pager(pages=11, blocks="arrows", address=address)
    pager.serve(site)
    got = runner.run(recipe("//div/a[. = '»']"))
    assert got.status == 1
    assert f"skips {site.url}{pager.href(2)}" in got.said


def test_numbers_that_only_a_script_follows():
    def grid(n):
        scripted = Pager(item="<td>{}</td>", current="span").markup(n)
        scripted = re.sub(r'href="/\D*(\d*)"', r'href="javascript:go(\1)"', scripted)
        return page_of(f"<table><tr>{scripted[19:-6]}</table>")

    selector = find_next_button(grid(1))
    for n in range(1, 23):
        assert read_next(selector, grid(n)).node.get("href") == f"javascript:go({n + 1})"
    assert read_next(selector, grid(23)) is None


def test_ranges_that_filter_are_no_pager():
    facets = '<b>1-10</b> <a href="?from=11&to=20">11-20</a> <a href="?from=21&to=30">21-30</a>'
    assert find_next(page_of(f"<div>{facets}</div>")) is None


ROWS = each('<article><a href="/{name}">{name}</a></article>')
SLIDES = each('<div><img src="/{name}.png"><p>{name}</p></div>')
WEEKS = "".join(
    "<tr>"
    + "".join(f"<td>{day}" if day % 5 else f'<td><a href="/d/{day}">{day}</a>' for day in week)
    for week in (range(start, min(start + 7, 31)) for start in range(1, 31, 7))
)
HEAD = each("<th>{name}", "MTWTFSS")
NEXT = '<a class="next" rel="next" href="{}">Next</a>'
WIDGETS = {
    "named carousel": f'<div class="carousel">{SLIDES}{NEXT.format("?slide=2")}</div>',
    "carousel that counts pages": f'<div class="swiper">{SLIDES}{NEXT.format("?p=2")}</div>',
    "data attribute": f'<div>{SLIDES}<button class="next" data-bs-slide="next">Next</button></div>',
    "says slide": f'<div>{SLIDES}<button class="next" aria-label="Next slide">›</button></div>',
    "arrow in the heading": '<section><div><h4>Offers</h4><button class="next">Next</button></div>'
    f'<div class="splide">{SLIDES}</div></section>',
    "unnamed track": f'<div><div style="transform: translateX(0)">{SLIDES}</div>'
    '<button class="next">Next</button></div>',
    "arrow on each card": each('<div><img alt="{name}"><button class="next">Next</button></div>'),
    "says month": '<div><a class="next" href="?m=7" title="Next month">»</a></div>',
    "counts months": f"<aside>{NEXT.format('/2027/02/')}</aside>",
    "grid of days": f"<div><table><tr>{HEAD}{WEEKS}</table>{NEXT.format('?from=20270201')}</div>",
    "grid under a year": '<div><p>May 2027 <button class="next">Next</button>'
    f"<table>{WEEKS}</table></div>",
    "date picker": '<div class="ui-datepicker"><a class="ui-datepicker-next">Next</a></div>',
}


@pytest.mark.parametrize("widget", WIDGETS.values(), ids=WIDGETS)
def test_a_widgets_arrow_is_no_next_page(widget):
    document = page_of(f"<h1>Trees</h1><div>{ROWS}</div>{widget}")
    assert find_next(document) is None
    assert find_next_button(document) is None
    assert not any(is_next_link(document, each) for each in select("a, button", document))
    unread = UnreadPages(document, PageType(rows="article"), lambda _: False)
    assert unread.next_link(is_continued=False) is None
    assert unread.button(is_continued=False) is None


@pytest.mark.parametrize("widget", WIDGETS.values(), ids=WIDGETS)
def test_the_lists_own_pager_is_found_beside_a_widget(widget):
    def document(n, pager):
        markup = f"<h1>Trees</h1>{widget}<div class=results><div>{ROWS}</div>{pager}</div>"
        return page_of(markup, f"http://shop.test/list?page={n}")

    selector = find_next(document(1, NEXT.format("?page=2")))
    assert read_next(selector, document(2, NEXT.format("?page=3"))).url.endswith("?page=3")
    assert read_next(selector, document(3, "")) is None
    button = find_next_button(document(1, '<button class="next">Next</button>'))
    assert select(button, document(1, '<button class="next" id="own">Next</button>'))[0].get("id")


def test_an_unnamed_pager_is_told_from_a_carousel_with_the_same_arrow():
    def document(pager):
        return page_of(f"<h1>Trees</h1>{ROWS}{pager}{WIDGETS['named carousel']}")

    selector = find_next(document(NEXT.format("?page=2")))
    assert read_next(selector, document(NEXT.format("?page=3"))).url.endswith("?page=3")
    assert read_next(selector, document("")) is None


def test_a_pager_of_thirty_pages_is_no_calendar():
    assert find_next(Pager(pages=30, size=30).document(1))


@pytest.mark.parametrize("wrapper", ['class="has-slider"', 'style="transform: translateX(0)"'])
def test_a_wrapper_of_the_list_is_no_carousel(wrapper):
    assert find_next(page_of(f"<div {wrapper}>{ROWS}{NEXT.format('?after=larch')}</div>"))
