"""Doing one step of a recipe."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain, islice

from rowpick.browse.driver import Driver
from rowpick.credentials.secrets import secret_for
from rowpick.document.browser_snapshot import Snapshot
from rowpick.document.nodes import Data, TreeNode, element_of
from rowpick.document.selecting.selectors import Selector, select
from rowpick.errors import RowpickError
from rowpick.recipe.placeholders import SECRET, filled
from rowpick.recipe.steps import Step
from rowpick.web.addresses import host_of

_DISMISSAL = re.compile(r"cookie|consent|gdpr|onetrust|cmp|banner|modal|pop-?up|dialog", re.I)


def is_dismissal(node: TreeNode) -> bool:
    """Whether it lies in a notice of the kind that a site shows only once."""
    around = islice(chain((element_of(node),), element_of(node).iterancestors()), 6)
    for each in around:
        names = f"{each.tag!s} {each.get('id')} {each.get('class')} {each.get('role')}"
        if each.tag not in ("html", "body") and _DISMISSAL.search(names):
            return True
    return False


@dataclass
class StepRunner:
    """Does a recipe's steps in a tab: it waits for each element, and clicks, types or chooses."""

    driver: Driver
    inputs: Mapping[str, str]
    dismissals: set[str] = field(default_factory=set)
    """The steps that have closed a notice, which later pages of the run may not have."""

    def do(self, step: Step, *, is_optional: bool = False) -> None:
        assert step.selector is not None
        is_optional = is_optional or step.optional or repr(step) in self.dismissals
        # A script may replace the element between the look and the act.
        for _ in range(3):
            node = self.find(step.selector, is_optional=is_optional)
            if node is None or step.wait or self._has_done(step, node):
                break
        else:
            node = None
        if node is None and not is_optional:
            raise RowpickError(f'The step "{step.kind}" found nothing at {step.selector!r}.')
        self.driver.settle()

    def find(self, selector: Selector, *, is_optional: bool) -> TreeNode | None:
        def is_there(snapshot: Snapshot) -> bool | None:
            return True if select(selector, snapshot.document) else None

        self.driver.steady(is_there, is_change=is_optional)
        matches = select(selector, self.driver.snapshot.document)
        return next((each for each in matches if not isinstance(each, Data)), None)

    def _has_done(self, step: Step, node: TreeNode) -> bool:
        if step.click is not None:
            if is_dismissal(node):
                self.dismissals.add(repr(step))
            return self.driver.act("click", node) is not None
        text = filled(step.text or "", self.inputs, self._secrets(step.text or "", node))
        has_worked = self.driver.act(step.kind, node, text, step.enter)
        if has_worked is False:
            choice = filled(step.choose or "", self.inputs, defaultdict(str))
            what = f'no choice "{choice}"' if step.choose else "no box to type into"
            raise RowpickError(f'The step "{step.kind}" found {what} at {step.selector!r}.')
        return has_worked is not None

    def _secrets(self, text: str, node: TreeNode) -> dict[str, str]:
        """Fetches secrets for the host of the frame that the box is in, wherever redirects led."""
        names, snapshot = SECRET.findall(text), self.driver.snapshot
        spot = snapshot.spot_of(node)
        url = snapshot.document_in(spot[0]).url if spot else snapshot.url
        return {name: secret_for(name, [host_of(url) or host_of(snapshot.url)]) for name in names}
