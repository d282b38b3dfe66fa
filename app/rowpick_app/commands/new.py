"""`recipe new`."""

import shutil
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from rowpick.addresses import typed_address
from rowpick.crawl.single import read_page
from rowpick.document.nodes import Data, Document, TreeNode
from rowpick.document.selectors import check_selector, select
from rowpick.errors import RowpickError, WrongInput, reason
from rowpick.extract.page import extract
from rowpick.extract.values import as_text
from rowpick.files import check_writable
from rowpick.infer.draft import infer_page
from rowpick.infer.paging import find_next
from rowpick.infer.proposals import propose_details, propose_lists
from rowpick.recipe.checks import check_recipe
from rowpick.recipe.file import save_recipe
from rowpick.recipe.model import PageType, Recipe
from rowpick.wording import counted
from rowpick_app.terminal import SAMPLE_ROWS, Exit, say, show_table


def new_recipe(address: str, picks: Sequence[str], output: Path, *, single: bool) -> Exit:
    url = typed_address(address)
    xpaths = [_name_and_xpath(pick) for pick in picks]
    check_writable(output)
    document = read_page(url)
    clicks: dict[str, list[TreeNode]] = {}
    for name, xpath in xpaths:
        clicks.setdefault(name, []).append(_picked(xpath, document))
    page = _infer(document, clicks, single=single)
    recipe = Recipe(start=(url,), pages={"list" if page.is_list else "page": page})
    check_recipe(recipe)
    if output.exists():
        say(f"The earlier {output} is kept as {_back_up(output)}.")
    save_recipe(recipe, output)

    rows = extract(page, document).rows
    if rows:
        sample = (
            [as_text(cell.value) for cell in row.cells.values()] for row in rows[:SAMPLE_ROWS]
        )
        show_table(recipe.columns, sample)
    paging = " and a next link" if page.next else ""
    say(f"Found {counted(len(rows), 'row')}{paging}, and saved the recipe as {output}.")
    return Exit.COMPLETE


def _name_and_xpath(pick: str) -> tuple[str, str]:
    name, _, xpath = (part.strip() for part in pick.partition("="))
    if not name or not xpath or name.startswith("/"):
        raise WrongInput(f'"{pick}" is not a pick like title=/html/body/main/h1.')
    check_selector(xpath)
    return name, xpath


def _picked(xpath: str, document: Document) -> TreeNode:
    matches = [node for node in select(xpath, document) if not isinstance(node, Data)]
    if not matches:
        raise WrongInput(
            f'"{xpath}" matches nothing in the page as it is served, before any script has run.'
        )
    if len(matches) > 1:
        raise WrongInput(f'"{xpath}" matches {len(matches):,} things, and a pick is one click.')
    return matches[0]


def _infer(document: Document, clicks: dict[str, list[TreeNode]], *, single: bool) -> PageType:
    if clicks:
        page = infer_page(document, clicks, single=single)
    elif single:
        page = PageType(fields=propose_details(document))
    else:
        page = next(iter(propose_lists(document)), PageType())
    if not single:
        page = page.changed(next=find_next(document))
    if not page.fields and page.next is None:
        lacks = "no values that name themselves" if single else "no list and no next link"
        raise RowpickError(f"{document.url} has {lacks}: say what you want with --pick.")
    return page


def _back_up(path: Path) -> Path:
    names = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
    backup = next(name for name in names if not name.exists())
    try:
        shutil.copy2(path, backup)
    except OSError as error:
        raise RowpickError(f"Cannot write {backup}: {reason(error)}.") from error
    return backup
