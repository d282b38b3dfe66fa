"""Which choice a look at a page belongs to, in a form that its saved copy keeps."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from urllib.parse import quote, unquote

from rowpick.extract.context import Context
from rowpick.extract.harvest import Harvest
from rowpick.recipe.model import PageType
from rowpick.web.failures import Failure

_PARAMETER = re.compile(r"; choice=(\d+),([^;]*)")


@dataclass(frozen=True)
class Chosen:
    """This names one combination of a page's choices. Its number is 0 on the way between two."""

    steps: int
    """How many steps `each` the page type has."""
    number: int = 0
    labels: tuple[str, ...] = ()
    """One for each step `each`, up to the first that found nothing to choose."""
    failure: Failure | None = None
    is_empty_by_right: bool = False
    """Whether the page is still the same one, so that a lack of rows is no sign of a wrong page."""

    def context(self, page: PageType, context: Context) -> Context:
        names = page.choice_names
        inputs = {name: value for name, value in context.inputs.items() if name not in names}
        inputs |= {name: label for name, label in zip(names, self.labels, strict=False) if name}
        return replace(context, inputs=inputs, choice=self.number)

    def harvest(self, found: Harvest, page: PageType, context: Context) -> Harvest:
        """Marks what a look gave as this choice's. Its next pages are read in the same tab."""
        inputs = self.context(page, context).inputs
        if self.failure or not self.number:
            return Harvest(found.url, choice=inputs, failure=self.failure, is_on_the_way=True)
        if self.is_empty_by_right and not found.records:
            found = replace(found, make=None, note=None)
        # Two choices may have the same rows, and neither repeats the other.
        fingerprint = found.fingerprint and f"{found.fingerprint} {self.number}"
        return replace(found, choice=inputs, next=None, fingerprint=fingerprint)

    def hiding(self, hide: Callable[[str], str]) -> "Chosen":
        failure = self.failure and replace(self.failure, message=hide(self.failure.message))
        return replace(self, labels=tuple(map(hide, self.labels)), failure=failure)

    @property
    def parameter(self) -> str:
        """What it adds to the type of the saved copy."""
        failure = self.failure and [self.failure.message, self.failure.status, self.failure.cause]
        rest = json.dumps([self.steps, self.labels, failure, self.is_empty_by_right])
        return f"; choice={self.number},{quote(rest, safe='')}"

    @classmethod
    def of_copy(cls, content_type: str | None) -> "Chosen | None":
        if (found := _PARAMETER.search(content_type or "")) is None:
            return None
        steps, labels, failure, is_empty_by_right = json.loads(unquote(found[2]))
        failure = failure and Failure(*failure)
        return cls(steps, int(found[1]), tuple(labels), failure, is_empty_by_right)
