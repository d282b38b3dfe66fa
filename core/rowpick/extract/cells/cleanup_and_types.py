"""What a field does to a value once it has it: `regex`, `clean` and `type`."""

import json
from datetime import datetime

from rowpick.document.nodes import Json
from rowpick.errors import RowpickError
from rowpick.extract.cells.flaws import Flaw, UnconvertedError, kept_as_text, lacking, says_nothing
from rowpick.extract.numbers.currencies import read_currency
from rowpick.recipe.fields import Cleanup, Field
from rowpick.recipe.regexes import find_pattern
from rowpick.recipe.value_functions import value_function


def as_text(value: Json) -> str:
    """A cell as it is written in a table."""
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def cleaned(value: Json, field: Field) -> Json:
    if field.regex is not None and value is not None:
        value = find_pattern(field.regex, as_text(value))
    for step in field.clean:
        value = _cleaned(value, step)
    return value


def converted(
    value: Json, field: Field, language: str | None, fetched: datetime, flaws: list[Flaw]
) -> Json:
    """Converts to the field's type. What cannot be is null or stays text, and joins `flaws`."""
    if field.type == "text" or value is None:
        return value
    if isinstance(value, list):
        return [converted(each, field, language, fetched, flaws) for each in value]
    if field.type == "number" and isinstance(value, int | float) and not isinstance(value, bool):
        return int(value) if value == int(value) else value
    text, locale = as_text(value), field.locale or language
    try:
        if not text:
            return None
        if isinstance(value, dict):
            raise lacking(field.type)
        return _read(text, field, locale, fetched)
    except UnconvertedError as error:
        if field.or_text and not says_nothing(text):
            flaws.append(kept_as_text(text))
            return text
        flaws.append(Flaw(text, error.problem, error.is_alarm))
        return None


def _read(text: str, field: Field, locale: str | None, fetched: datetime) -> Json:
    """The readers compile many patterns, which a recipe without their type need not wait for."""
    is_stated = field.locale is not None
    if field.type == "number" and field.or_text:
        from rowpick.extract.numbers.quantities import read_quantity

        return read_quantity(text, locale, field.unit or "", is_stated=is_stated)
    if field.type == "number":
        from rowpick.extract.numbers.amounts import read_number

        return read_number(text, locale, is_stated=is_stated)
    if field.type == "date" and field.or_text:
        from rowpick.extract.dates.whole_dates import read_whole_date

        return read_whole_date(text, locale, fetched)[0]
    if field.type == "date":
        from rowpick.extract.dates.moments import read_date

        return read_date(text, locale, fetched)
    return read_currency(text, locale)


def _cleaned(value: Json, step: Cleanup) -> Json:
    if value is None:
        return None
    if isinstance(value, list):
        parts: list[Json] = []
        for each in value:
            if (part := _cleaned(each, step)) is not None:
                parts += part if isinstance(part, list) else [part]
        return parts
    text = as_text(value)
    if step.after is not None:
        return text.partition(step.after)[2].strip() if step.after in text else None
    if step.before is not None:
        return text.partition(step.before)[0].strip()
    if step.replace is not None:
        return text.replace(step.replace, step.with_).strip()
    if step.split is not None:
        return [part.strip() for part in text.split(step.split) if part.strip()]
    if step.template is not None:
        return step.template.replace("{}", text) if text else None
    return _called(step.function or "", text)


def _called(name: str, text: str) -> Json:
    function = value_function(name)
    try:
        value: Json = json.loads(json.dumps(function(text), allow_nan=False))
    except Exception as error:  # Another package's code can fail in any way.
        raise RowpickError(f'The function "{name}" failed: {error!r}.') from error
    return value
