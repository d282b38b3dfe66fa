import random
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from babel.dates import format_date
from babel.numbers import format_currency

from rowpick.extract.cells.flaws import UnconvertedError
from rowpick.extract.dates.moments import read_date
from rowpick.extract.numbers.amounts import read_number
from rowpick.infer import suggest_type
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType
from tests.support.pages import page_of, table_of

FETCHED = datetime(2025, 3, 10, 12, tzinfo=UTC)
UNCLEAR, NONE = "an alarm", "a note"
LOCALES = [
    "en-US",
    "en-GB",
    "en-IN",
    "de",
    "de-CH",
    "fr",
    "es",
    "it",
    "nl",
    "pl",
    "pt-BR",
    "ru",
    "sv",
    "ja",
]


def outcome(read, *arguments, **options):
    try:
        return read(*arguments, **options)
    except UnconvertedError as error:
        return UNCLEAR if error.is_alarm else NONE


@pytest.mark.parametrize(
    ("text", "locale", "value"),
    [
        ("1,234", "en", 1234),
        ("1,234", "de", 1.234),
        ("1,234", None, UNCLEAR),
        ("1.234", "fr", UNCLEAR),
        ("1,234.50", None, 1234.5),
        ("75,50", "en", 75.5),
        ("0.125", "de", 0.125),
        (".5", None, 0.5),
        ("-$5.00", "en", -5),
        ("$-5", "en", -5),
        ("Price - £5", "en", 5),
        ("COVID-19", "en", UNCLEAR),
        ("($5.00)", "en", -5),
        ("(12)", "en", 12),
        ("12€99", "fr", 12.99),
        ("£1.5m", "en", 1_500_000),
        ("5m", "en", 5),
        ("2.3k views", "en", 2300),
        ("1½ cups", "en", 1.5),
        ("2 for £5", "en", 5),
        ("4.5 out of 5", "en", 4.5),
        ("£5 – £7", "en", UNCLEAR),
        ("was £9, now £7", "en", UNCLEAR),
        ("1.2.3", "en", UNCLEAR),
        ("12345678901234567890123", None, 12345678901234567890123),
        ("POA", "en", NONE),
        ("#DIV/0!", "en", NONE),
        ("1.300E+01", None, 13),
        ("１，２００．５０", None, 1200.5),
        ("CHF-72.98", "de-CH", -72.98),
        ("-EUR 5", "en", -5),
    ],
)
def test_numbers(text, locale, value):
    assert repr(outcome(read_number, text, locale)) == repr(value)


def test_a_pages_language_does_not_settle_a_price_written_the_foreign_way():
    assert outcome(read_number, "1.299 €", "en", is_stated=False) == UNCLEAR
    assert outcome(read_number, "1.299 €", "de", is_stated=False) == 1299


@pytest.mark.parametrize("locale", LOCALES)
def test_what_a_locale_writes_it_reads_back(locale):
    rng, tag = random.Random(locale), locale.replace("-", "_")
    for _ in range(60):
        amount = Decimal(rng.randrange(-(10**4), 10 ** rng.randint(2, 10))) / 100
        assert read_number(format_currency(amount, "EUR", locale=tag), locale) == float(amount)
        day = datetime.fromordinal(rng.randrange(730_000, 739_000)).date()
        for length in ("short", "medium", "long", "full"):
            assert read_date(format_date(day, length, tag), locale, FETCHED) == day.isoformat()


@pytest.mark.parametrize(
    ("text", "locale", "value"),
    [
        ("03/04/2025", "en", UNCLEAR),
        ("03/04/2025", None, UNCLEAR),
        ("04/04/2025", "en", "2025-04-04"),
        ("25/12/2025", "en", "2025-12-25"),
        ("12/25/2025", "en-GB", UNCLEAR),
        ("31/02/2025", "en-GB", NONE),
        ("Posted on March 7th, 2024 by Ann", "de", "2024-03-07"),
        ("7 March 2024, 2:30 pm", "en", "2024-03-07T14:30:00"),
        ("2024-03-07T10:00:00+01:00", None, "2024-03-07T10:00:00+01:00"),
        ("Thu, 07 Mar 2024 09:00:00 GMT", None, "2024-03-07T09:00:00+00:00"),
        ("07-Mar-24", "en", "2024-03-07"),
        ("March 2024", "en", "2024-03"),
        ("7 March", "en", UNCLEAR),
        ("3–7 March 2024", "en", UNCLEAR),
        ("Posted 3 days ago", "en", "2025-03-07"),
        ("vor 2 Wochen", "de", "2025-02-24"),
        ("yesterday", None, "2025-03-09"),
        ("3 days", "en", NONE),
        ("12", "en", NONE),
        ("To be announced", "en", NONE),
        ("45435", "en", UNCLEAR),
    ],
)
def test_dates(text, locale, value):
    assert outcome(read_date, text, locale, FETCHED) == value


@pytest.mark.parametrize(
    ("markup", "field", "value"),
    [
        ("£5", {"type": "currency"}, "GBP"),
        ("$5", {"type": "currency"}, "$"),
        ("$5", {"type": "currency", "locale": "en-AU"}, "AUD"),
        ("Size: L (EU)", {"clean": [{"after": ":"}, {"before": "("}]}, "L"),
        ("L", {"clean": [{"after": ":"}]}, None),
        ("1; 2;", {"clean": [{"split": ";"}], "type": "number"}, [1, 2]),
        ("a b", {"clean": [{"replace": " ", "with": "-"}, {"template": "/i/{}"}]}, "/i/a-b"),
        ("<p>One<br>two</p> <p>Three\n four</p>", {"keep": "paragraphs"}, "One\ntwo\n\nThree four"),
        ("1 &lt; <b>2</b><i>x</i>!", {"keep": "html", "without": "i"}, "1 &lt; <b>2</b>!"),
        ("<s>9</s><b>1,234</b>", {"select": None, "first_of": ["b", "s"], "type": "number"}, None),
    ],
)
def test_field_keys(markup, field, value):
    page = PageType(rows="div", fields={"v": Field.model_validate({"select": "."} | field)})
    assert table_of(page, page_of(f"<div>{markup}</div>")) == {"v": [value]}


@pytest.mark.parametrize(
    ("name", "texts", "suggested"),
    [
        ("price", ["1.299 €", "12,50 €"], ("number", "de")),
        ("on", ["03/04/2025", "25/04/2025"], ("date", "en-GB")),
        ("on", ["03/04/2025", "05/04/2025"], None),
        ("n", ["00731", "12345"], None),
        ("postcode", ["10115", "20095"], None),
        ("title", ["Apollo 11", "Catch 22"], None),
    ],
)
def test_a_type_is_suggested_only_where_the_column_settles_it(name, texts, suggested):
    field = suggest_type(name, Field(select="."), texts, page_of('<html lang="en">'))
    assert (field and (field.type, field.locale)) == suggested
