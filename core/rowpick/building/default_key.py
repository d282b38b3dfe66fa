"""The key that a list gets unasked, where its rows have addresses of their own."""

from rowpick.document.nodes import Document
from rowpick.extract.cache import extracted, per_page_type
from rowpick.infer import own_address_column
from rowpick.recipe.model import PageType, Recipe


def with_default_key(recipe: Recipe, document: Document) -> Recipe:
    """Gives the recipe the key that suits `document`, a page of its first type, or else none.

    One page does not show that no address ever repeats, so this key never drops a row.
    """
    page = recipe.pages[recipe.first_page]
    followed = list(recipe.joined_pages(recipe.first_page))[1:]
    # A followed list gives several rows of the table for one address.
    is_one_each = not any(recipe.pages[name].is_list for name in followed)
    column = None
    if page.is_list and is_one_each and recipe.root_pages == [recipe.first_page]:
        column = _address_column(page, document)
    # One address has a row for each of its variants, and may stand under several tabs.
    labels: list[str] = []
    for each in (page, *(recipe.pages[name] for name in followed)):
        labels += (name for name, field in each.fields.items() if field.input in each.choice_names)
    key = (column, *labels) if column else ()
    return recipe.changed(key=key, key_may_repeat=column is not None)


@per_page_type
def _address_column(page: PageType, document: Document) -> str | None:
    return own_address_column(page, extracted(page, document).rows)
