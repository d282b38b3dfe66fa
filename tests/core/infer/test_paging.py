import pytest

from rowpick.extract.following.next_page import read_next
from rowpick.infer import find_next
from tests.support.pages import page_of

LAST = 3


def worded(word):
    def pager(n):
        back = f'<a href="?p={n - 1}">«</a>' if n > 1 else ""
        return back + (f'<a href="?p={n + 1}">{word}</a>' if n < LAST else "")

    return pager


def numbered(current, other='<a href="?p={0}">{0}</a>'):
    return lambda n: " ".join((current if k == n else other).format(k) for k in range(1, LAST + 1))


PAGERS = {
    **{
        word: worded(word)
        for word in (
            "Next",
            "Weiter",
            "Page suivante",
            "Siguiente »",
            "Далее",
            "下一页",
            "次へ",
            "›",
        )
    },
    "a marked number": numbered('<span class="current">{0}</span>'),
    "a bold number": numbered("<b>{0}</b>"),
    "a bare number": numbered("{0}"),
    "list items": numbered(
        '<li class="active"><a href="?p={0}">{0}</a></li>', '<li><a href="?p={0}">{0}</a></li>'
    ),
}


@pytest.mark.parametrize("pager", PAGERS.values(), ids=PAGERS)
def test_a_selector_from_page_1_is_right_on_page_2_and_finds_nothing_on_the_last(pager):
    def page(n):
        markup = f'<a href="/help">Help</a><div class="pagination">{pager(n)}</div>'
        return page_of(markup, f"http://shop.test/list?p={n}")

    selector = find_next(page(1))
    assert read_next(selector, page(1)).url == "http://shop.test/list?p=2"
    assert read_next(selector, page(2)).url == "http://shop.test/list?p=3"
    assert read_next(selector, page(LAST)) is None


def test_a_carousels_arrow_is_no_next_link():
    assert (
        find_next(page_of('<div class="carousel"><a class="next" href="/s2">›</a></div>')) is None
    )
