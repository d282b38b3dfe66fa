"""Which tabs and drop-downs hide rows, and the steps that are written for them."""

import pytest

from rowpick.building import note_on_choices
from rowpick.document.choices import choices_among
from rowpick.document.parsing.formats import parse_document
from rowpick.document.selecting.selectors import select
from rowpick.infer import choice_groups, each_step, for_every_pane, group_at, name_of
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType

ROWS = "".join(f'<li class="firm"><b>Firm {n}</b></li>' for n in range(6))
PAGE = PageType(rows="li.firm", fields={"name": Field(select="b")})
AREAS = ("Nord", "Süd", "West")


def document(markup, rows=f"<ul>{ROWS}</ul>"):
    body = f"<!doctype html><meta charset=utf-8>{markup}{rows}".encode()
    return parse_document(body, "http://127.0.0.1/firms", "text/html")


def several(first, other, labels=AREAS):
    return "".join((other if n else first).format(each) for n, each in enumerate(labels))


def menu(*labels, tag="<select>"):
    return tag + several("<option selected>{}", "<option>{}", labels) + "</select>"


def panes(other):
    tabs = several(
        '<a role="tab" aria-selected="true" href="#{0}">{0}</a>',
        '<a role="tab" href="#{0}">{0}</a>',
        ("one", "two"),
    )
    return (
        f'<div role="tablist">{tabs}</div><ul id="one">{ROWS}</ul><ul id="two" hidden>{other}</ul>'
    )


HIDING = {
    "select": menu(*AREAS),
    "tabs": "<div>"
    + several('<button class="t is-active">{}</button>', '<button class="t">{}</button>')
    + "</div>",
    "link tabs": '<ul class="tabs">'
    + several('<li class="current"><a href="?a={0}">{0}</a>', '<li><a href="?a={0}">{0}</a>')
    + "</ul>",
    "radio": "<fieldset>"
    + several(
        '<label><input type="radio" name="a" checked>{}</label>',
        '<label><input type="radio" name="a">{}</label>',
    )
    + "</fieldset>",
    "drawn": '<button id="area" aria-haspopup="listbox">Nord</button><div hidden>'
    + several('<p role="option" aria-selected="true">{}</p>', '<p role="option">{}</p>')
    + "</div>",
}


@pytest.mark.parametrize("markup", HIDING.values(), ids=HIDING)
def test_choices_that_hide_rows_are_noted_and_their_step_finds_them_all(markup):
    shown = document(markup)
    assert '"Nord", "Süd", "West"' in note_on_choices(PAGE, shown, shown)
    (group,) = choice_groups(shown)
    step = each_step(group, shown, name_of(group))
    assert tuple(each.label for each in choices_among(select(step.each, shown))) == AREAS


@pytest.mark.parametrize(
    "markup",
    [
        menu("Preis aufsteigend", "Preis absteigend", "Name"),
        menu("Hinta", "Nimi", tag='<select name="sortBy">'),
        "<label>Trier par " + menu("Prix", "Nom") + "</label>",
        menu("12", "24", "48"),
        menu("10 par page", "50 par page", "Tous"),
        menu("English", "Deutsch", "Français"),
        menu("EUR €", "USD $", "CHF"),
        menu("Alle Gebiete", *AREAS),
        menu("– Gebiet –", *AREAS),
        "<form>" + menu("Books", "Music") + '<input name="q"></form>',
        "<nav>"
        + several('<a class="active" href="/{0}">{0}</a>', '<a href="/{0}">{0}</a>')
        + "</nav>",
        "<header>" + HIDING["link tabs"] + "</header>",
        '<div><button class="active">1</button><button>2</button><button>3</button></div>',
        '<div><button class="active">Grid</button><button>List</button></div>',
        '<button aria-haspopup="menu">Share</button><div hidden><a>Mail</a><a>Print</a></div>',
    ],
)
def test_settings_filters_and_navigation_are_not_noted(markup):
    shown = document(markup)
    assert note_on_choices(PAGE, shown, shown) is None


@pytest.mark.parametrize(
    ("other", "is_noted"),
    [
        ("", True),
        (ROWS.replace("Firm", "Shop"), False),
        ("<li>We deliver on every weekday, by noon.", False),
    ],
)
def test_a_closed_pane_is_noted_only_where_it_has_yet_to_load_its_rows(other, is_noted):
    shown = document(panes(other), rows="")
    assert (note_on_choices(PAGE, shown, shown) is not None) == is_noted


def test_rows_that_were_named_by_their_pane_are_found_in_every_pane():
    shown = document(panes(ROWS), rows="")
    assert for_every_pane(PAGE.changed(rows="#one > li"), shown).rows == "li.firm"


def test_a_pick_on_buttons_that_buy_is_no_choice():
    shown = document(
        "<p><button>Add to cart</button><button>Buy now</button><button>Share</button>"
    )
    assert group_at(shown, select("button", shown)[0]) is None
