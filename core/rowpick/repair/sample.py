"""The pages of one type that a repair compares."""

from dataclasses import dataclass, field

from rowpick.document.nodes import Document
from rowpick.extract.cache import extracted
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.recipe.model import PageType


@dataclass
class Sample:
    """Some pages of one type as they were, some as they are, and how the old ones were read."""

    was: PageType
    """The page type that read the old pages. Its columns have today's names."""
    pairs: list[tuple[Document, Document]] = field(default_factory=list)
    """The same page, then and now."""
    lone_olds: list[Document] = field(default_factory=list)
    lone_news: list[Document] = field(default_factory=list)
    untried: frozenset[str] = frozenset()
    """The columns that no healthy run has had, which may never have suited the old pages."""

    @property
    def olds(self) -> list[Document]:
        return [*(old for old, _ in self.pairs), *self.lone_olds]

    @property
    def news(self) -> list[Document]:
        return [*(new for _, new in self.pairs), *self.lone_news]

    def comparisons(self, column: str | None = None) -> list[tuple[Document, Document]]:
        """Each new page with its old self or another old page, which has rows or this column."""

        def has_it(old: Document) -> bool:
            return bool(
                values_in(self.was, column, [old]) if column else extracted(self.was, old).rows
            )

        paired = [(old, new) for old, new in self.pairs if has_it(old)]
        others = self.lone_news if paired else self.news
        model = next(filter(has_it, self.olds), None)
        return paired + [(model, new) for new in others if model is not None]


def values_in(page: PageType, column: str, documents: list[Document]) -> list[str]:
    cells = (row.cells.get(column) for each in documents for row in extracted(page, each).rows)
    return [as_text(cell.value) for cell in cells if cell and cell.is_filled]
