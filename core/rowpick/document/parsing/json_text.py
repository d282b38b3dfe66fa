"""The one way in for JSON, whether it is a whole file or lies inside a page."""

import json
import math
import re

from rowpick.document.nodes import Data, Json
from rowpick.errors import RowpickError

# Pages hide a script's text from old parsers in CDATA or a comment, whose marks may in turn be
# hidden from the script in comments of its own.
_OPENING = (
    r"(?:\s++|<!--(?:/*+-->(?://>)?)?|<!\[CDATA\[|/\*(?s:.*?)\*/|//(?:\s*+<!\[CDATA\[|.*+))*+"
)
_CLOSING = r"(?:\s++|/\*(?s:.*?)\*/|//.*+|\]\]>)*+"
# A variable's name in a script, or the guard that some services put before their answers.
_PREAMBLE = re.compile(
    _OPENING + r"(?:\)\]\}',?|(?:(?:var|let|const)\s+)?[\w$][\w$.\[\]'\"]*\s*=)?\s*"
)
_ENDING = re.compile(_CLOSING + r"(?:\Z|;|-->)")
_MORE_CODE = re.compile(r"\s*[\n,]\s*[A-Za-z_$/})]")


def _finite(text: str) -> float | None:
    number = float(text)
    return number if math.isfinite(number) else None


# Sites leave line breaks inside strings, and NaN is no value for a cell.
_DECODER = json.JSONDecoder(strict=False, parse_float=_finite, parse_constant=_finite)


def parse_json(text: str, *, is_in_script: bool = False) -> Json:
    preamble = _PREAMBLE.match(text)
    assert preamble is not None
    try:
        value, end = _DECODER.raw_decode(text, preamble.end())
        goes_on = is_in_script and isinstance(value, list | dict) and _MORE_CODE.match(text, end)
        if not _ENDING.match(text, end) and not goes_on:
            raise json.JSONDecodeError("Extra data", text, end)
    except RecursionError:
        raise RowpickError("The JSON nests its lists and objects too deep.") from None
    except ValueError as error:
        raise RowpickError(f"This is not valid JSON: {error}.") from None
    return value  # type: ignore[no-any-return]


def json_in(text: str) -> Data | None:
    """The text as data, or None where it is something else."""
    try:
        return Data(parse_json(text, is_in_script=True))
    except RowpickError:
        return None
