"""Which pages a recipe reads."""

import re
from collections.abc import Callable

from PySide6.QtWidgets import QRadioButton, QWidget

from rowpick.errors import WrongInput
from rowpick.recipe.model import LinkRule, Recipe
from rowpick.recipe.whole_site import Reach, reach_of, reach_rule, with_reach
from rowpick.web.addresses import typed_address
from rowpick_ui.building.page_edits import saying_addresses, saying_inputs
from rowpick_ui.dialogs.address_series import ask_range, ask_search_words
from rowpick_ui.dialogs.form import FormDialog, checked, form
from rowpick_ui.dialogs.value_lists import ask_file_column
from rowpick_ui.widgets.controls import button, heading
from rowpick_ui.widgets.inputs import choice, line, lines, lines_in, number_in, tick, whole_number
from rowpick_ui.widgets.layouts import STRETCH, across, down, holding

_REACHES = {
    Reach.STARTS: "These pages, their next pages, and the links that I pick",
    Reach.SITE: "Every page of the site that links lead to",
    Reach.SITEMAP: "Every page in the site’s sitemap",
}
_ORDERS = {"breadth": "Nearest first", "depth": "Deepest first", "popular": "Most linked first"}


class _PagesDialog:
    def __init__(self, parent: QWidget, recipe: Recipe, page_name: str) -> None:
        self._recipe, self._reach = with_reach(recipe, Reach.STARTS), reach_of(recipe)
        self._was_narrow = self._reach is Reach.STARTS
        self._inputs = dict(recipe.inputs)
        self._rule = reach_rule(recipe) or LinkRule(page=page_name)
        plain = [each for each in self._recipe.start if isinstance(each, str)]
        self._addresses = lines(plain, "Start addresses", "One on each line")
        self._choices = {reach: QRadioButton(caption) for reach, caption in _REACHES.items()}
        self._allow = line(_as_words(self._rule.allow), "Such as /products/")
        self._deny = line(_as_words(self._rule.deny), "Such as /basket")
        self._depth = whole_number(recipe.crawl.max_depth, 0, "No limit")
        self._order = choice(_ORDERS, recipe.crawl.order)
        self._since = line(str(self._rule.changed_since or ""), "Such as 2025-03-31")
        self._alternates = tick("Its versions in other languages too", self._rule.alternates)
        filters = form(("Only addresses with", self._allow), ("No addresses with", self._deny))
        site = form(("Most clicks from the start", self._depth), ("Order", self._order))
        self._filters, self._site = holding(filters), holding(site)
        self._sitemap = holding(form(("Changed since", self._since), self._alternates))
        tools = across(
            button("From a file…", self._add_file),
            button("A range of numbers…", self._make_range),
            button("Search words…", self._make_search),
            STRETCH,
        )
        starts = (heading("Start at"), self._addresses, tools)
        details = (self._filters, self._site, self._sitemap)
        reaches = (heading("\nRead"), *self._choices.values())
        body = down(*starts, *reaches, *details, STRETCH, spacing=8)
        self.dialog = FormDialog(parent, "Which Pages?", body, width=620)
        self.dialog.setMinimumHeight(540)
        for each in self._choices.values():
            each.toggled.connect(self._show_reach)
        self._choices[self._reach].setChecked(True)

    def _show_reach(self) -> None:
        ticked = (reach for reach, each in self._choices.items() if each.isChecked())
        self._reach = next(ticked, Reach.STARTS)
        self._filters.setVisible(self._reach is not Reach.STARTS)
        self._site.setVisible(self._reach is Reach.SITE)
        self._sitemap.setVisible(self._reach is Reach.SITEMAP)

    def _add_file(self) -> None:
        if found := ask_file_column(self.dialog, has_addresses=True):
            self._addresses.setPlainText("\n".join(found))

    def _make_range(self) -> None:
        self._change_first(lambda address: ask_range(self.dialog, address))

    def _make_search(self) -> None:
        def ask(address: str) -> str | None:
            if (found := ask_search_words(self.dialog, address, self._inputs)) is not None:
                self._inputs[found[1]] = found[2]
            return found[0] if found else None

        self._change_first(ask)

    def _change_first(self, change: Callable[[str], str | None]) -> None:
        first, *others = lines_in(self._addresses) or [""]
        try:
            self.dialog.mistake.say(None)
            self._addresses.setPlainText("\n".join((change(first) or first, *others)))
        except WrongInput as error:
            self.dialog.mistake.say(str(error))

    def read(self) -> Recipe:
        typed = [each if "{" in each else typed_address(each) for each in lines_in(self._addresses)]
        starts = (*dict.fromkeys(typed), *(e for e in self._recipe.start if not isinstance(e, str)))
        if not starts:
            raise WrongInput("Give at least one address.")
        depth, order = number_in(self._depth), self._order.currentData()
        crawl = self._recipe.crawl.changed(max_depth=depth, order=order)
        recipe = self._recipe.changed(start=starts, inputs=self._inputs, crawl=crawl)
        rule = self._rule.changed(
            allow=_as_pattern(self._allow.text()),
            deny=_as_pattern(self._deny.text()),
            changed_since=self._since.text().strip() or None,
            alternates=self._alternates.isChecked(),
        )
        recipe = saying_inputs(with_reach(checked(recipe), self._reach, rule))
        is_widened = self._was_narrow and self._reach is not Reach.STARTS
        return checked(saying_addresses(recipe) if is_widened else recipe)


def ask_pages(parent: QWidget, recipe: Recipe, page_name: str) -> Recipe | None:
    pages = _PagesDialog(parent, recipe, page_name)
    return pages.dialog.ask(pages.read)


def _as_words(pattern: str | None) -> str:
    """A pattern that is more than words is shown between backticks."""
    words = re.sub(r"\\(\W)", r"\1", pattern or "").replace("|", " ")
    return words if _as_pattern(words) == pattern else f"`{pattern}`"


def _as_pattern(words: str) -> str | None:
    if found := re.fullmatch("`(.*)`", words.strip()):
        return found[1]
    return "|".join(map(re.escape, words.split())) or None
