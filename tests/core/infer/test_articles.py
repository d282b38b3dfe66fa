import pytest

from rowpick.document.selecting.selectors import select
from rowpick.infer import Layout, article_at, with_article
from rowpick.recipe.model import PageType
from tests.support.pages import TREES, page_of, table_of

TEXTS = [f"The {name} stands by the old mill, and has done so for years." for name in TREES[:4]]
A, B, C, D = (f"<p>{text}</p>" for text in TEXTS)
ASIDE = "<p>What a fine piece this is, and I have told all my friends about it.</p>"
LINKS = '<ul><li><a href="/a">Another story</a><li><a href="/b">A third story</a></ul>'


def body_of(markup, clicked="Birch", *siblings):
    document, *others = map(page_of, (markup, *siblings))
    node = select(f"//*[text()[contains(., '{clicked}')]]", document)[0]
    if (article := article_at(node)) is None:
        return None
    page = with_article(article, "body", Layout(document, PageType(), others))
    return table_of(page, (document, *others)[-1])["body"][0].split("\n\n")


@pytest.mark.parametrize(
    "insert",
    [
        '<div class="share-buttons"><a href="/f">Facebook</a> <a href="/m">Mail</a></div>',
        f'<section class="relatedPosts"><h2>More</h2>{LINKS}{ASIDE}</section>',
        f'<div id="comments">{ASIDE * 9}</div>',
        f"<section><h2>3 comments</h2>{ASIDE * 3}</section>",
        f"<aside>{LINKS}</aside>",
        f"<div><h3>Related stories</h3>{LINKS}</div>",
        f"<h3>Read more</h3>{LINKS}",
        '<p><b>Related:</b> <a href="/a">Another story about trees</a></p>',
        '<div class="ad-slot">Advertisement</div>',
        "<form><p>Have our letter every week.</p><input name=mail></form>",
        "<button>Print</button>",
    ],
)
def test_what_stands_between_paragraphs_is_left_out(insert):
    assert body_of(f"<article><h1>Trees</h1>{A}{B}{insert}{C}{D}</article>") == TEXTS


@pytest.mark.parametrize(
    "markup",
    [
        f"<h1>Trees</h1><div class=text>{A}{B}{C}{D}</div><div class=note>{ASIDE}</div>",
        f"<main><div><div class=part>{A}{B}</div><img src=a><div class=part>{C}{D}</div></div>",
        "<div>" + "".join(f"<div class=block><div>{each}</div></div>" for each in (A, B, C, D)),
        f"<div class=text>{A}<section>{B}{C}</section>{D}</div>",
        f"<div class=text>{A}<blockquote>{B}</blockquote>{C}{D}</div>",
        f"<div class='post tag-social has-comments'>{A}{B}{C}{D}</div><footer>{ASIDE}</footer>",
        f"<article>{A}{B}{C}{D}</article><article>{ASIDE}{ASIDE}</article>",
    ],
)
def test_the_whole_text_is_found_however_it_is_wrapped(markup):
    assert body_of(markup) == TEXTS


def test_subheadings_lists_and_code_are_part_of_it():
    middle = "<h2>Share prices</h2><ul><li>Up</ul><pre><span class=comment># note</span></pre>"
    found = body_of(f"<div>{A}{middle}{B}</div>", "Up")
    assert found == [TEXTS[0], "Share prices", "Up", "# note", TEXTS[1]]


def test_a_manuals_section_on_comments_stays():
    sections = f"<section id=intro><h2>Intro</h2>{A}{B}</section>"
    sections += f"<section id=comments><h2>Comments</h2>{C}</section>"
    assert body_of(f"<div>{sections}</div>") == ["Intro", *TEXTS[:2], "Comments", TEXTS[2]]


def test_what_only_a_sibling_inserts_is_left_out_too():
    sibling = f"<div class=text>{C}<div class=promo>Buy now</div>{D}</div>"
    assert body_of(f"<div class=text>{A}{B}</div>", "Birch", sibling) == TEXTS[2:]


@pytest.mark.parametrize(
    "markup", [f"<div>{B}</div>", "<div><p>Birch</p><p>£4</p><p>In stock</p></div>"]
)
def test_a_lone_text_is_no_article(markup):
    assert body_of(markup) is None
