"""Making a page's first few choices as a run would, for a preview."""

from dataclasses import dataclass

from rowpick.browse.choices.walk import ChoiceWalk
from rowpick.browse.steps import StepRunner
from rowpick.document.nodes import Document
from rowpick.extract.context import Context
from rowpick.recipe.model import PageType
from rowpick.recipe.steps import Step

_TRIED = 3


@dataclass(frozen=True)
class Sample:
    """What the page showed after one combination of choices, or why that could not be made."""

    labels: tuple[str, ...]
    document: Document
    problem: str | None


@dataclass(frozen=True)
class Samples:
    """These hold for a page at one of the addresses, for as long as its steps stay the same."""

    steps: tuple[Step, ...] = ()
    addresses: frozenset[str] = frozenset()
    taken: tuple[Sample, ...] = ()

    def of(self, page: PageType, document: Document) -> tuple[Sample, ...]:
        is_same = self.steps == _done_once(page) and document.url in self.addresses
        return self.taken if is_same else ()


def take_samples(runner: StepRunner, page: PageType, url: str) -> Samples:
    """The page must have been loaded. Nothing in its rows is clicked, and no next page is read."""
    fields = {name: field for name, field in page.fields.items() if not field.click}
    plain = page.changed(steps=_done_once(page), next=None, fields=fields)
    walk, taken = ChoiceWalk(runner, plain, Context(inputs=runner.inputs), set()), []
    for view, _, _ in walk:
        if (chosen := walk.chosen).number:
            problem = chosen.failure.message if chosen.failure else None
            taken.append(Sample(chosen.labels, view.snapshot.document, problem))
        if len(taken) == _TRIED:
            break
    addresses = frozenset((url, *(each.document.url for each in taken)))
    return Samples(plain.steps, addresses, tuple(taken))


def _done_once(page: PageType) -> tuple[Step, ...]:
    return tuple(step for step in page.steps if not step.brings_more)
