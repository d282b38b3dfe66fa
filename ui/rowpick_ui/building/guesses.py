"""What inference has chosen for a list, as against what the user has typed or opened."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from rowpick.building import second_page_address
from rowpick.document.nodes import Document
from rowpick.infer import Choice, choices_of
from rowpick.recipe.model import PageType, Recipe


@dataclass(eq=False)
class Guess:
    """One choice that inference has made, which the list's second page may still overturn."""

    document: Document
    """The page that it was made on."""
    is_checked: bool = False
    """Every version of the recipe shares this, so an Undo does not start the check again."""


Guesses: TypeAlias = dict[tuple[str, Choice], Guess]
"""By the name of the page type, and the choice."""


class DueCheck(NamedTuple):
    """The unchecked guesses of one page type, and the page that it was last edited on."""

    page_name: str
    guesses: dict[Choice, Guess]
    first: Document
    second_url: str


def guesses_after(
    guesses: Guesses, before: Recipe, after: Recipe, inferred_on: dict[str, Document]
) -> Guesses:
    """Keeps the guesses that an edit has left alone, and adds those that it has made.

    `inferred_on` has the page of each page type, or nothing if the user's own words made the edit.
    """
    kept: Guesses = {}
    for name, page in after.pages.items():
        old_page = before.pages.get(name, PageType())
        old = choices_of(old_page)
        for choice, value in choices_of(page).items() if page.is_list else ():
            earlier = _before_renaming(choice, old_page, page)
            if old.get(earlier) == value:
                if guess := guesses.get((name, earlier)):
                    kept[name, choice] = guess
            elif name in inferred_on and (choice.kind != "type" or _is_typed(choice, page)):
                kept[name, choice] = Guess(inferred_on[name])
    return kept


def _before_renaming(choice: Choice, before: PageType, after: PageType) -> Choice:
    gone = [name for name in before.fields if name not in after.fields]
    is_new = choice.column in after.fields and choice.column not in before.fields
    return choice._replace(column=gone[0]) if is_new and len(gone) == 1 else choice


def _is_typed(choice: Choice, page: PageType) -> bool:
    return page.fields[choice.column].type != "text"


def due_checks(recipe: Recipe | None, guesses: Guesses) -> Iterator[DueCheck]:
    for name, page in recipe.pages.items() if recipe else ():
        due = {c: each for (own, c), each in guesses.items() if own == name and not each.is_checked}
        if due:
            first = list(due.values())[-1].document
            if url := second_page_address(page, first):
                yield DueCheck(name, due, first, url)
