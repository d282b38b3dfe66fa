"""Making many start addresses out of one."""

import re
from collections.abc import Collection
from urllib.parse import parse_qsl, urlsplit

from PySide6.QtWidgets import QWidget

from rowpick.errors import WrongInput
from rowpick.language.wording import shortened
from rowpick.recipe.edits import free_name, tidied
from rowpick.web.addresses import origin_of, typed_address
from rowpick.web.target import Target
from rowpick_ui.dialogs.form import FormDialog, form
from rowpick_ui.dialogs.value_lists import ask_values
from rowpick_ui.widgets.inputs import choice, whole_number


def ask_range(parent: QWidget, address: str) -> str | None:
    """The address with one of its numbers turned into a range."""
    start = len(origin_of(typed_address(address)))
    numbers = list(re.compile(r"(?<![%\d])(?<!%\w)\d{1,9}").finditer(address, start))
    if not numbers or "{" in address:
        raise WrongInput("Give the address of a page that has its number in it, such as page 2.")
    captions = {}
    for position, number in enumerate(numbers):
        lead = shortened(address[start : number.start()][::-1], 24)[::-1]
        captions[position] = f"{lead}[{number[0]}]"
    which = choice(captions, len(numbers) - 1)
    first, last, step = whole_number(1, 0), whole_number(10, 0), whole_number(1, 1)

    def suggest() -> None:
        value = int(numbers[which.currentIndex()][0])
        first.setValue(value if value > 100 else 1)
        last.setValue(max(value, first.value() + 9))

    def read() -> str:
        number = numbers[which.currentIndex()]
        width = len(number[0]) if number[0].startswith("0") else 1
        ends = f"{first.value():0{width}}..{last.value():0{width}}"
        stride = f"..{step.value()}" if step.value() > 1 else ""
        return f"{address[: number.start()]}{{{ends}{stride}}}{address[number.end() :]}"

    which.activated.connect(suggest)
    suggest()
    body = form(("Which number", which), ("From", first), ("To", last), ("In steps of", step))
    return FormDialog(parent, "A Range of Numbers", body, width=420).ask(read)


def ask_search_words(
    parent: QWidget, address: str, taken: Collection[str]
) -> tuple[str, str, tuple[str, ...]] | None:
    """The address with an input in the place of one search, that input's name, and its values."""
    parameters = dict(parse_qsl(urlsplit(address).query))
    if not parameters:
        raise WrongInput(
            "Search the site once first, so that the address holds a search word. Or record "
            "the search."
        )
    wordy = next((name for name, value in parameters.items() if not value.isdecimal()), None)
    captions = {name: f"{name} = {shortened(value)}" for name, value in parameters.items()}
    which = choice(captions, wordy)
    parameter = which.currentData()
    if len(parameters) > 1:
        dialog = FormDialog(parent, "Search Words", form(("The search is in", which)))
        parameter = dialog.ask(which.currentData)
    if parameter is None:
        return None
    name = free_name(tidied(parameter) if len(parameter) > 2 else "search", taken)
    values = ask_values(parent, name, [parameters[parameter]])
    marked = Target(address).with_parameter(parameter, "\0").url.replace("%00", f"{{{name}}}")
    return None if values is None else (marked, name, values)
