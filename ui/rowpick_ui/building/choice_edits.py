"""From one use of a tab, a swatch or a drop-down to a step that makes each of its choices."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from rowpick import building
from rowpick.browse.choices.samples import Samples
from rowpick.building import frame_at
from rowpick.document.browser_snapshot import Snapshot, Spot
from rowpick.document.nodes import Document, TreeNode
from rowpick.document.tree import lineage
from rowpick.extract.cache import extracted
from rowpick.infer import ChoiceGroup, applying_step, each_step, group_at, name_of, opened_by
from rowpick.language.wording import shortened
from rowpick.recipe.model import PageType
from rowpick.recipe.steps import Step
from rowpick_ui.building import source_edits
from rowpick_ui.building.edits import Change, Edit, EditContext, Notice, Offer, no_change
from rowpick_ui.building.locating import has_picks
from rowpick_ui.building.picks import through_link
from rowpick_ui.commands import Command

Click = tuple[Snapshot, Spot]

_FOR_ALL = "Do this for all"
_UNDO = Offer("Undo", Command.UNDO)


def on_a_choice(
    click: Click, as_column: Callable[[EditContext], Change], context: EditContext
) -> Change | None:
    """Answers a pick on a tab or a drop-down, unless that is a part of a row."""
    snapshot, spot = click
    node, live = snapshot.node_at(spot), snapshot.document_in(spot[0])
    if (group := group_at(live, node)) is None:
        return None
    page = context.page if context.place.link is None else PageType()
    if page.is_list and not context.reads_data:
        rows = {row.node for row in extracted(page, snapshot.document).rows}
        if not rows.isdisjoint(lineage(node)):
            return None
    column = Offer("Make it a column", Edit(as_column, infers=True))
    if building.is_used_by(page, group, snapshot.document):
        notice = Notice(f"A run already reads each of these {group.kind}.", (column,))
        return no_change(notice, context)
    text = f"A run can choose each of these {group.kind} in turn, and read what it shows."
    offer = _offer(_FOR_ALL, group, partial(_steps_for, group, click))
    return no_change(Notice(text, (offer, column), is_final=True), context)


def offer_after_use(
    clicks: Sequence[Click], context: EditContext, recorded: Sequence[Step] = ()
) -> Offer | None:
    """The offer for the last of the user's clicks in the page, if that has made a choice.

    `recorded` are the steps that were made of these clicks, if any were.
    """
    snapshot, spot = clicks[-1]
    node, live = snapshot.node_at(spot), snapshot.document_in(spot[0])
    group, make, used = group_at(live, node), None, 1
    if len(clicks) > 1 and (group is None or group.opener is not None):
        before, at = clicks[-2]
        if found := opened_by(before.node_at(at), before.document_in(at[0]), node, live):
            group, make, used = found[0], partial(_in_frame, [found[1]], clicks[-1]), 2
    if group is None or building.is_used_by(context.page, group, snapshot.document):
        return None
    if _is_in_a_row(node, live, context):
        return None
    if make is None and group.opener is not None and group.box in lineage(node):
        # The drop-down has only been opened so far.
        return None
    make = make or partial(_steps_for, group, clicks[-1], applies=not recorded)
    return _offer(_FOR_ALL, group, make, recorded[-used:])


def _is_in_a_row(node: TreeNode, live: Document, context: EditContext) -> bool:
    """The links of a list's own rows look like a set of choices, and are none."""
    lists = (page for page in context.recipe.pages.values() if page.is_list)
    rows = {row.node for page in lists for row in extracted(page, live).rows}
    return not rows.isdisjoint(lineage(node))


def with_unread(notice: Notice, group: ChoiceGroup, context: EditContext) -> Notice:
    """Adds the offer of choices that Rowpick has found by itself."""
    live = context.place.screen.live
    spot = live.spot_of(group.box) if live else None
    if not live or not spot or any(each.label.startswith(_FOR_ALL) for each in notice.offers):
        return notice
    offer = _offer("Read all", group, partial(_steps_for, group, (live, spot)))
    hint = f" Other {group.kind} seem to hold more rows." if context.page.is_list else ""
    return replace(notice, text=notice.text + hint, offers=(offer, *notice.offers))


def said_of_samples(samples: Samples, page: PageType) -> Notice:
    """What trying the first few choices has shown."""
    names = [f"“{shortened(', '.join(each.labels), 24)}”" for each in samples.taken if each.labels]
    if not names:
        return Notice("The step finds nothing to choose on this page.", (_UNDO,), is_warning=True)
    for name, sample in zip(names, samples.taken, strict=False):
        if sample.problem:
            return Notice(f"Trying {name} failed. {sample.problem}", (_UNDO,), is_warning=True)
    tried = f"Tried {', '.join(names[:-1])} and {names[-1]}" if names[1:] else f"Tried {names[0]}"
    shown = {_values(page, each.document) for each in samples.taken}
    if page.is_list and len(names) > 1 and len(shown) == 1:
        text = f"{tried}, which all show the same rows. If a button applies them, record its click."
        return Notice(text, (_UNDO,), is_warning=True)
    return Notice(f"{tried}. A run reads every choice.")


def _values(page: PageType, document: Document) -> str:
    rows = extracted(page, document).rows
    return repr([row.values_without(page.columns_about_the_page) for row in rows])


def _offer(
    verb: str, group: ChoiceGroup, make: Callable[[], list[Step]], instead_of: Sequence[Step] = ()
) -> Offer:
    edit = Edit(partial(_read_each, make, instead_of), infers=True)
    return Offer(f"{verb} {building.said_of(group)}", edit)


def _steps_for(group: ChoiceGroup, click: Click, *, applies: bool = True) -> list[Step]:
    live = click[0].document_in(click[1][0])
    button = applying_step(group, live) if applies else None
    return _in_frame([each_step(group, live, name_of(group)), *filter(None, [button])], click)


def _in_frame(steps: Sequence[Step], click: Click) -> list[Step]:
    outward, framed = frame_at(*click).outward, []
    for step in steps:
        named = {key: getattr(step, key) for key in ("each", "open", "click")}
        framed.append(step.changed(**{key: outward(own) for key, own in named.items() if own}))
    return framed


def _read_each(
    make: Callable[[], list[Step]], instead_of: Sequence[Step], context: EditContext
) -> Change:
    if context.place.link is not None:
        context = through_link(context.place.link, context)
    steps, shown = make(), source_edits.in_browser(context)
    if context.reads_data and has_picks(context.page):
        # The data had the whole list at once, which the screen may show a part at a time.
        shown = shown.showing(building.browser_source(shown.page, shown.document, "").page)
    if not shown.page.is_list:
        # On an item's page, the form's button puts it in the basket.
        steps = steps[:1]
    made_one = [step for step in shown.page.steps if step.in_ == steps[0].each]
    recipe, column = building.with_each(
        shown.recipe, shown.page_name, steps, shown.document, (*instead_of, *made_one)
    )
    return Change(
        "read each choice", shown.with_recipe(recipe), column=column, tries=shown.page_name
    )
