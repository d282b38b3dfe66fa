"""From what the user did to steps, inputs and a login."""

from collections.abc import Sequence
from dataclasses import dataclass

from rowpick.browse.steps import is_dismissal
from rowpick.building import frame_at
from rowpick.document.browser_snapshot import Snapshot, Spot
from rowpick.document.nodes import element_of
from rowpick.document.selecting.css import css_string
from rowpick.document.selecting.selectors import select
from rowpick.document.selecting.xpath import xpath_string
from rowpick.document.tree import text_of, tree_nodes
from rowpick.extract.following.unsafe_links import LOGS_OUT
from rowpick.infer import selector_for_control
from rowpick.language.wording import counted
from rowpick.recipe.edits import free_name, tidied
from rowpick.recipe.model import Recipe
from rowpick.recipe.placeholders import password_name
from rowpick.recipe.steps import Login, Step
from rowpick_ui.building.choice_edits import offer_after_use
from rowpick_ui.building.edits import Change, EditContext, Notice, Offer
from rowpick_ui.building.locating import Screen, follows_the_user


@dataclass(frozen=True)
class RecordedAction:
    """A click, a choice or some typing, with the page as it was at that moment."""

    kind: str
    snapshot: Snapshot
    spot: Spot
    text: str = ""
    is_password: bool = False
    presses_enter: bool = False

    @property
    def url(self) -> str:
        return self.snapshot.document_in(self.spot[0]).url


def _input_name(action: RecordedAction) -> str:
    box = element_of(action.snapshot.node_at(action.spot))
    labels = select(f"//label[@for={xpath_string(box.get('id', ''))}]", action.snapshot.document)
    words = [*map(text_of, tree_nodes([*labels, *box.iterancestors("label")]))]
    names = (*words, *(box.get(name, "") for name in ("aria-label", "name", "placeholder")))
    return next((name for name in map(tidied, names) if 2 < len(name) < 20), "search")


def recorded(actions: Sequence[RecordedAction], context: EditContext) -> Change:
    """A password makes the steps up to its button a login. Other typed text becomes an input."""
    recipe, screen = context.recipe, context.place.screen
    last = max((place for place, action in enumerate(actions) if action.is_password), default=None)
    if last is not None:
        end = next((n + 1 for n in range(last, len(actions)) if _submits(actions[n])), len(actions))
        steps = tuple(_step(action, action.text) for action in actions[:end])
        login = Login(url=actions[0].snapshot.url, steps=steps, done=_logged_in_selector(screen))
        recipe = recipe.changed(login=login)
        actions = actions[end:]
    if actions and follows_the_user(recipe):
        recipe = recipe.changed(start=(actions[0].snapshot.url,))
    made, inputs = [], dict(recipe.inputs)
    for action in actions:
        text = action.text
        if action.kind == "type":
            inputs[name := free_name(_input_name(action), inputs)] = (action.text,)
            text = f"{{{name}}}"
        made.append(_step(action, text))
    page = recipe.pages[context.page_name]
    once = [step for step in page.steps if not step.brings_more]
    again = [step for step in page.steps if step.brings_more]
    page = page.changed(steps=(*once, *made, *again))
    recipe = recipe.changed(inputs=inputs).with_page(context.page_name, page)
    said = [f"Recorded {counted(len(made), 'step')}."] if made else []
    if last is not None:
        said.append("Runs will log in the same way.")
    typed = {name: values[0] for name, values in inputs.items()}
    notice = Notice(" ".join(said), _offers_of_each(actions, made, context))
    return Change("record steps", context.with_recipe(recipe), notice, typed=typed)


def _offers_of_each(
    actions: Sequence[RecordedAction], steps: Sequence[Step], context: EditContext
) -> tuple[Offer, ...]:
    """Offers to make every choice where the recording has first made one."""
    for end in range(1, len(actions) + 1):
        clicks = [(each.snapshot, each.spot) for each in actions[:end]]
        if offer := offer_after_use(clicks, context, steps[:end]):
            return (offer,)
    return ()


def with_login_by_hand(recipe: Recipe, screen: Screen) -> Recipe:
    url = screen.password_page or screen.url
    return recipe.changed(login=Login(url=url, done=_logged_in_selector(screen)))


def _logged_in_selector(screen: Screen) -> str | None:
    """The link or button that logs out, without the token that its address often has."""
    for control in screen.live.document.root.iter("a", "button", "form") if screen.live else ():
        for name in ("href", "action"):
            if found := LOGS_OUT.search(control.get(name, "")):
                return f"{control.tag!s}[{name}*={css_string(found[0])}]"
        if control.tag != "form" and (found := LOGS_OUT.search(text_of(control)[:30])):
            return f"//{control.tag!s}[contains(., {xpath_string(found[0])})]"
    return None


def _submits(action: RecordedAction) -> bool:
    element = element_of(action.snapshot.node_at(action.spot))
    is_button = action.kind == "click" and element.get("type") not in ("checkbox", "radio")
    return action.presses_enter or is_button


def _step(action: RecordedAction, text: str) -> Step:
    scope, node = frame_at(action.snapshot, action.spot), action.snapshot.node_at(action.spot)
    selector = scope.outward(selector_for_control(scope.document, node))
    if action.kind == "click":
        return Step(click=selector, optional=is_dismissal(node))
    if action.kind == "choose":
        return Step(choose=text, in_=selector)
    text = f"{{secret:{password_name(action.snapshot.url)}}}" if action.is_password else text
    return Step(type=text, into=selector, enter=action.presses_enter)
