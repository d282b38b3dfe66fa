"""The signs, currencies, sizes and brackets on each side of a number, in whatever order."""

import re
from typing import NamedTuple

from rowpick.extract.cells.flaws import either_sign
from rowpick.extract.characters import first_word, last_word
from rowpick.extract.numbers.currency_signs import is_symbol, sign_ending, sign_starting
from rowpick.extract.numbers.magnitudes import NumberFacts, size_after, size_before

_MINUS = re.compile(r"(?:(?<![\w.)-])[-–]|− ?)$")


class Shape(NamedTuple):
    """This is all of the digits that bears on their affixes, so a column's are read only once."""

    is_bare: bool
    has_fraction: bool
    is_long: bool


class Prefix:
    """Reads what stands before the digits, from the inside out. What it cannot read is `rest`."""

    def __init__(self, text: str, locale: str | None) -> None:
        self.rest, self._locale = text, locale
        self.currency, self.size = "", 1
        self.is_negative = self.opens = self.is_percentage = self.opens_inside = False
        while self.rest.strip() and (self._take_mark() or self._take_word()):
            pass

    def _take_mark(self) -> bool:
        text = self.rest.rstrip()
        if not self.is_negative and (minus := self._minus()):
            self.rest, self.is_negative = self.rest[: minus.start()], True
        elif not self.opens and text.endswith("("):
            self.rest, self.opens = text[:-1], True
        elif not self.is_percentage and text.endswith("%"):
            self.rest, self.is_percentage = text[:-1], True
        else:
            return False
        return True

    def _minus(self) -> re.Match[str] | None:
        dash = re.search(r"[-–] ?$", self.rest)
        if dash is None:
            return _MINUS.search(self.rest)
        word = self.rest[: dash.start()]
        touches = sign_ending(word, self._locale) or size_before(word, self._locale)[0] > 1
        if touches and not word.endswith(" ") and not self.currency:
            return dash
        if dash[0].endswith(" ") and sign_ending(word.rstrip(), self._locale):
            raise either_sign(dash[0])
        return _MINUS.search(self.rest)

    def _take_word(self) -> bool:
        text = self.rest.rstrip()
        if self.size == 1 and text[-1] not in "$€£":
            self.size, rest = size_before(text, self._locale)
            if self.size > 1:
                self.rest = rest
                return True
        sign = sign_ending(text, self._locale)
        # "US $5" and "NZD $5" name one currency twice.
        country = last_word(text) if is_symbol(self.currency) else ""
        if country.isupper() and len(country) in (2, 3) and (sign or len(country) == 2):
            self.rest, self.currency = text.removesuffix(country), country + self.currency
        elif sign and not self.currency:
            self.rest, self.currency, self.opens_inside = text.removesuffix(sign), sign, self.opens
        else:
            return False
        return True


class Suffix:
    """Reads what stands after the digits, from the inside out. What it cannot read is `rest`."""

    def __init__(self, text: str, prefix: Prefix, shape: Shape, locale: str | None) -> None:
        self.rest, self._prefix, self._shape, self._locale = text, prefix, shape, locale
        self.currency, self.size = "", 1
        self.closes = self.size_is_inside = False
        while self.rest and (self._take_bracket() or self._take_size() or self._take_currency()):
            pass

    def _take_bracket(self) -> bool:
        found = re.match(r" ?(%?)\)", self.rest)
        if found is None or self.closes or not self._prefix.opens:
            return False
        self.rest = found[1] + self.rest[found.end() :]
        self.closes, self.size_is_inside = True, self.size > 1
        return True

    def _take_size(self) -> bool:
        # In "12 € m" and "12 € L", the letter is more likely what the price is for.
        if self.size > 1 or (self.currency and len(first_word(self.rest.lstrip())) < 2):
            return False
        sign, shape = self._prefix.currency or self.currency, self._shape
        text = re.sub(r"^-(?=[a-z]{6})", " ", self.rest)
        facts = NumberFacts(self._locale, sign, shape.has_fraction, shape.is_long)
        self.size, rest = size_after(text, facts)
        self.rest = rest if self.size > 1 else self.rest
        return self.size > 1

    def _take_currency(self) -> bool:
        if self.currency or not (sign := sign_starting(self.rest.lstrip(), self._locale)):
            return False
        self.currency, self.rest = sign, self.rest.lstrip().removeprefix(sign)
        return True
