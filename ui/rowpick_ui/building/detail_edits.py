"""Taking more than was clicked: all the facts of a block, or a whole article."""

from dataclasses import replace
from functools import partial

from rowpick.document.nodes import TreeNode
from rowpick.document.pairs import read_pairs
from rowpick.document.selecting.selectors import Selector, check_selector
from rowpick.document.tree import holder
from rowpick.extract.cache import extracted
from rowpick.infer import (
    Article,
    Draft,
    FactBlock,
    Layout,
    article_at,
    facts_at,
    facts_in_place_of_rows,
    taken_pair_at,
    with_article,
    with_facts,
)
from rowpick.language.wording import counted, shortened
from rowpick.recipe.edits import free_name, with_sound_key
from rowpick_ui.building.edits import Change, Edit, EditContext, Notice, Offer, no_change
from rowpick_ui.building.locating import has_picks


def offers_of_more(node: TreeNode, name: str, after: Draft, before: EditContext) -> list[Offer]:
    """What else a click may have meant. It has added the column `name`, which gave `after`."""
    layout = _layout(after)
    if block := facts_at(node, layout):
        return [_facts_offer(block, after, before)]
    row = holder(node, set(layout.rows))
    if (row is not None or not after.page.is_list) and (article := article_at(node, row)):
        return [_article_offer(article, name, after, before)]
    if not after.page.is_list or has_picks(before.page):
        return []
    # The first click has made rows, which may be only the lines of a block or a text's paragraphs.
    whole = replace(before.draft, single=True)
    if block := facts_in_place_of_rows(node, layout):
        return [_facts_offer(block, whole, before)]
    if row is not None and row.tag == "p" and (article := article_at(node)):
        return [_article_offer(article, name, whole, before)]
    return []


def _facts_offer(block: FactBlock, draft: Draft, before: EditContext) -> Offer:
    def take(_: EditContext) -> Change:
        page = with_facts(block, _layout(draft))
        notice = Notice("Each label is now a column, and so is any that only other pages have.")
        return Change("take all the facts", before.with_draft(replace(draft, page=page)), notice)

    return Offer(f"Take all {counted(len(block.pairs), 'fact')}", Edit(take, infers=True))


def _article_offer(article: Article, clicked: str, draft: Draft, before: EditContext) -> Offer:
    def take(_: EditContext) -> Change:
        fields = {name: each for name, each in draft.page.fields.items() if name != clicked}
        clicks = {name: each for name, each in draft.clicks.items() if name != clicked}
        rest = replace(draft, page=draft.page.changed(fields=fields), clicks=clicks)
        name = free_name("body", {*fields, *draft.taken})
        page = with_article(article, name, _layout(rest))
        also = ", less what stands between its paragraphs" if page.fields[name].without else ""
        markdown = Offer("As Markdown", Edit(partial(keep_markdown, name)))
        notice = Notice(f"“{name}” has the whole article{also}.", (markdown,))
        work = before.with_draft(replace(rest, page=page))
        return Change("take the whole article", work, notice, name)

    return Offer("Take the whole article", Edit(take, infers=True))


def keep_markdown(column: str, context: EditContext) -> Change:
    page = context.page.with_field(column, context.field_of(column).changed(keep="markdown"))
    notice = Notice(f"“{column}” is now Markdown, with its headings, lists, links and pictures.")
    return Change(f"take “{column}” as Markdown", context.with_page(page), notice, column)


def _layout(draft: Draft) -> Layout:
    return Layout(draft.document, draft.page, draft.siblings)


def on_taken_fact(node: TreeNode, context: EditContext) -> Change | None:
    """Answers a click on a fact whose label is a column already."""
    draft = context.draft
    if (pair := taken_pair_at(node, draft.page, draft.document)) is None:
        return None

    def separate(now: EditContext) -> Change:
        value = pair.value_nodes[0] if len(pair.value_nodes) == 1 else node
        own, name = now.draft.add_column(value)
        page = own.page.changed(skip_labels=(*own.page.skip_labels, pair.label))
        notice = Notice(f"“{name}” can now be renamed, cleaned or given a type.")
        return Change(f"add “{name}”", now.with_draft(replace(own, page=page)), notice, name)

    offers = (
        Offer("Make it a column of its own", Edit(separate, infers=True)),
        Offer("Leave it out", Edit(partial(set_label_taken, pair.label, False))),
    )
    return no_change(Notice(f"That is already in “{shortened(pair.label, 30)}”.", offers), context)


def set_label_taken(label: str, is_taken: bool, context: EditContext) -> Change:
    others = tuple(each for each in context.page.skip_labels if each.casefold() != label.casefold())
    page = context.page.changed(skip_labels=others if is_taken else (*others, label))
    verb = "take" if is_taken else "leave out"
    return Change(f"{verb} “{shortened(label, 30)}”", context.with_page(page))


def set_pairs(selector: Selector, context: EditContext) -> Change:
    check_selector(selector)
    page = context.page.changed(pairs=selector)
    return Change("edit the selector of the facts", context.with_page(page))


def remove_pairs(context: EditContext) -> Change:
    page = context.page.changed(pairs=None, skip_labels=(), labels={})
    if not page.fields:  # The next click is free to choose another list.
        page = page.changed(rows=None, table=None, every_column=False)
    recipe = context.recipe.with_page(context.page_name, page)
    recipe = recipe if recipe.has_open_columns else with_sound_key(recipe)
    return Change("remove the facts", context.with_recipe(recipe))


def labels_in(context: EditContext) -> list[str]:
    """The labels of the pages at hand, those that are left out too."""
    page, labels = context.page, list(context.page.skip_labels)
    for document in (context.document, *context.siblings):
        for block in extracted(page, document).blocks:
            labels += (pair.label for pair in read_pairs(block))
    return list({label.casefold(): label for label in labels}.values())
