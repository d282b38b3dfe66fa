"""Whatever the page, a selector takes what was clicked and never what was excluded."""

import random

import pytest

from rowpick.document.nodes import Element
from rowpick.document.selecting.selectors import select
from rowpick.document.tree import lineage, text_of
from rowpick.errors import RowpickError
from rowpick.extract.extractor import extract
from rowpick.infer import Draft, as_css, as_xpath
from rowpick.recipe.model import PageType
from tests.support.pages import page_of

CLASSES = ["", "", "price", "title", "odd", "mt-4", "css-1x9k2f", "md:w-1/2", "it's", "post-17"]
WORDS = ["Ash", "£4.50", "Weight:", "it's", 'say "hi"', "3 beds", "東京", "a & b"]


def random_page(rng):
    def part(depth):
        tag, classes = rng.choice(["span", "b", "div", "section"]), rng.choice(CLASSES)
        inside = [part(depth - 1) for _ in range(rng.randint(1, 3))] if depth else []
        return tag, classes, inside

    def written(tag, classes, inside):
        kept = "".join(written(*each) for each in inside if rng.random() < 0.85)
        text = "" if kept else f"{rng.choice(WORDS)} {rng.randrange(99)}"
        return (
            f'<{tag} class="{classes} {rng.choice(CLASSES) * (rng.random() < 0.2)}">'
            f"{kept}{text}</{tag}>"
        )

    row = part(rng.randint(1, 3))
    groups = (
        "".join(written(*row) for _ in range(rng.randint(2, 6))) for _ in range(rng.randint(1, 3))
    )
    return page_of("".join(f"<div>{written(*part(1))}</div><div>{rows}</div>" for rows in groups))


def cells(draft, column):
    return [row.cells[column].node for row in extract(draft.page, draft.document).rows]


def is_the_same(clicked, cell):
    """A click cannot tell an element from a wrapper that holds nothing else."""
    return cell in lineage(clicked) and text_of(cell) == text_of(clicked)


def corrections(seed):
    """Yields the draft after each click or correction that it accepts, with what it was told."""
    rng = random.Random(seed)
    document = random_page(rng)
    leaves = select("//body//*[not(*)]", document)
    wanted, excluded = rng.choice(leaves), set()
    draft, column = Draft(document, PageType()).add_column(wanted)
    yield draft, column, wanted, excluded
    for _ in range(3):
        lit = [node for node in cells(draft, column) if isinstance(node, Element)]
        node = rng.choice([each for each in lit if not is_the_same(wanted, each)] or leaves)
        try:
            if node in lit:
                draft = draft.exclude(column, node)
                excluded.add(node)
            else:
                draft, wanted = draft.widen(column, node), node
                excluded = {each for each in excluded if not is_the_same(node, each)}
        except RowpickError:
            continue
        yield draft, column, wanted, excluded


@pytest.mark.parametrize("seed", [*range(120), 200, 202, 1961])
def test_clicks_are_obeyed(seed):
    for draft, column, wanted, excluded in corrections(seed):
        found = cells(draft, column)
        assert any(is_the_same(wanted, node) for node in found)
        assert excluded.isdisjoint(found)


@pytest.mark.parametrize("seed", range(40))
def test_css_and_xpath_say_the_same(seed):
    for draft, *_ in corrections(seed):
        if (css := draft.page.rows) and (xpath := as_xpath(css, in_row=False)):
            assert select(xpath, draft.document) == select(css, draft.document)
            assert select(as_css(xpath, in_row=False) or css, draft.document) == select(
                css, draft.document
            )
