import pytest

from rowpick.document.meta_refresh import forwarding_of, may_refresh
from rowpick.document.parsing.formats import parse_document

SITE = "https://shop.test"
ARTICLE = "<h1>Mug</h1><p>" + "It holds a pint. " * 40


def tag(content):
    return f'<meta http-equiv="refresh" content="{content}">'


def leads_to(markup, header=None):
    found = forwarding_of(parse_document(markup.encode(), f"{SITE}/a/old"), header)
    assert header or not found or may_refresh(markup.encode())
    return found.url.removeprefix(SITE) if found and found.is_certain else None


@pytest.mark.parametrize(
    "content",
    [
        *("0;url=new", " 0 ; URL = new ", "0,url='new'", "0; new", "0 new", "0;'new'x", "00;new"),
        *("0.9;url=new", ".5;url=new", "0;url=&quot;new&quot;", "0;\nUrl='new", "0;url=new#top"),
    ],
)
def test_the_standards_spellings(content):
    assert leads_to(tag(content) + ARTICLE) == "/a/new"


@pytest.mark.parametrize(
    "content",
    ["0", "0;", "0;url=", "0;url=old#x", "url=new", "-1;url=new", "0x;url=new", "", "60;url=new"],
)
def test_what_leads_nowhere_else_soon(content):
    assert leads_to(tag(content)) is None


@pytest.mark.parametrize(
    ("markup", "address"),
    [
        ("<META CONTENT=0;URL=/x HTTP-EQUIV = REFRESH>", "/x"),
        ("<meta http-equiv='re&#102;resh' content='0;/x?a=1&amp;b=2'>", "/x?a=1&b=2"),
        ('<base href="/b/">' + tag("0;x"), "/b/x"),
        (ARTICLE + tag("0;/x"), "/x"),
        (tag("soon") + tag("300") + tag("0;/x") + tag("0;/y"), "/x"),
        (f"<!-- {tag('0;/x')} -->", None),
        (f"<template>{tag('0;/x')}</template>", None),
        (f"<script>'{tag('0;/x')}'</script>", None),
        (tag("2;/x"), "/x"),
        (tag("5;/x") + "<h1>This page has moved</h1>", "/x"),
        (tag("3;/x") + "<p>Sivu on nyt <a href=/x>täällä</a>.", "/x"),
        (tag("3;/x") + ARTICLE, None),
        (tag("3;/x") + "<h1>Slide 1</h1><a href=/x>Next</a>", None),
        (tag("3;/x") + "<img src=slide.png>", None),
        (f"<noscript>{tag('0;/x')}</noscript>", "/x"),
        (f"<noscript>{tag('0;/x')}</noscript><script>location.replace('\\/x')</script>", "/x"),
        (f"<noscript>{tag('0;/x')}</noscript><h1>Mug</h1>", None),
        (f"<noscript>{tag('0;/x')}</noscript><div id=app></div><script src=a.js></script>", None),
    ],
)
def test_which_pages_forward(markup, address):
    assert leads_to(markup) == address


def test_a_header_knows_nothing_of_the_pages_base():
    assert leads_to('<base href="/b/">' + ARTICLE, "0; url=x") == "/a/x"
