"""What Babel writes is read back right, or refused: python -m tests.benchmarks.round_trips

The command tries every locale that Babel has, and lists whatever is read wrongly.
"""

import random
import re
from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

from babel import Locale, dates, localedata, numbers

from rowpick.extract.cells.flaws import UnconvertedError
from rowpick.extract.dates.moments import read_date
from rowpick.extract.numbers.amounts import read_number

FETCHED = datetime(2026, 3, 10, 12, tzinfo=UTC)
CURRENCIES = ["USD", "EUR", "GBP", "JPY", "INR", "IDR", "KWD", "CHF", "SEK", "BRL", "KRW", "TRY"]
ZONES = [
    "UTC",
    "America/New_York",
    "America/Los_Angeles",
    "America/Sao_Paulo",
    "Europe/London",
    "Europe/Berlin",
    "Asia/Kolkata",
    "Asia/Shanghai",
    "Asia/Tokyo",
    "Australia/Sydney",
]
LENGTHS = ["short", "medium", "long", "full"]
# Babel writes a numbering system's marks, but leaves its digits Latin.
ZEROS = {"arab": "٠", "arabext": "۰", "deva": "०", "beng": "০", "mymr": "၀", "tibt": "༠"}


def in_digits(text, system):
    zero = ord(ZEROS.get(system, "0"))
    return re.sub("[0-9]", lambda digit: chr(zero + int(digit[0])), text)


def is_miswritten(locale):
    """Babel also counts the zeros of a negative pattern, and so writes 98 for Swahili's 9.8."""
    return ";" in locale.compact_decimal_formats["long"]["other"]["1000"].pattern


def written_numbers(locale, rng):
    """Each style, a text, and the values that are right for it."""
    system = rng.choice(["latn", locale.default_numbering_system])
    how = {"locale": locale, "numbering_system": system}
    local = numbers.get_territory_currencies(locale.territory) if locale.territory else []
    code, sign = rng.choice(CURRENCIES + local * 6), rng.choice([1, 1, -1])
    digits = sign * Decimal(rng.randrange(1, 10 ** rng.randint(1, 9)))
    plain, price = (
        digits.scaleb(-rng.randint(0, 3)),
        digits.scaleb(-numbers.get_currency_precision(code)),
    )
    # Two digits are kept whole in any compact form.
    large = sign * Decimal(rng.randrange(10, 100)).scaleb(rng.randint(2, 12))
    compact = {"fraction_digits": 1, **how}
    for style, text, value in [
        ("decimal", numbers.format_decimal(plain, **how), plain),
        ("percent", numbers.format_percent(digits / 100, **how), digits),
        ("scientific", numbers.format_scientific(plain, decimal_quantization=False, **how), plain),
        ("currency", numbers.format_currency(price, code, **how), price),
        ("currency", numbers.format_currency(price, code, format_type="name", **how), price),
        (
            "accounting",
            numbers.format_currency(price, code, format_type="accounting", **how),
            price,
        ),
        ("compact", numbers.format_compact_decimal(large, format_type="short", **compact), large),
        ("compact", numbers.format_compact_decimal(large, format_type="long", **compact), large),
        ("compact", numbers.format_compact_currency(large, code, **compact), large),
    ]:
        if style != "compact" or not is_miswritten(locale):
            yield style, in_digits(text, system), {float(value)}


def written_dates(locale, rng):
    system = rng.choice(["latn", locale.default_numbering_system])
    naive = datetime(2016, 1, 1) + timedelta(minutes=rng.randrange(10 * 365 * 1440))
    moment = naive.replace(tzinfo=UTC).astimezone(ZoneInfo(rng.choice(ZONES)))
    day, clock = moment.date(), moment.replace(tzinfo=None)
    for length in LENGTHS:
        yield "date", in_digits(dates.format_date(day, length, locale), system), {day.isoformat()}
        text = in_digits(dates.format_datetime(moment, length, moment.tzinfo, locale), system)
        if re.search("[zv]", re.sub("'.*?'", "", locale.time_formats[length].pattern)):
            yield "time and zone", text, {moment.isoformat()}
        else:
            yield "time", text, {clock.isoformat()}
    last = day + timedelta(days=rng.choice([2, 20, 200]))
    yield "range of days", dates.format_interval(day, last, "yMMMd", locale=locale), set()


def outcomes(name, rounds):
    """Each style, "right", "refused" or "wrong", and what was written and read."""
    locale, tag, rng = Locale.parse(name), name.replace("_", "-"), random.Random(name)
    readers = {
        written_numbers: lambda text: read_number(text, tag, is_stated=rng.random() < 0.5),
        written_dates: lambda text: read_date(text, tag, FETCHED),
    }
    for _ in range(rounds):
        for write, read in readers.items():
            for style, text, right in write(locale, rng):
                try:
                    got = read(text)
                except UnconvertedError as error:
                    yield style, "refused", (name, text, error.problem)
                else:
                    yield style, "right" if got in right else "wrong", (name, text, got, right)


def main():
    tallies = defaultdict(Counter)
    for name in sorted(localedata.locale_identifiers()):
        for style, outcome, details in outcomes(name, rounds=5):
            tallies[style][outcome] += 1
            if outcome == "wrong":
                print(style, *details, sep=" | ")
    print("| Style | Texts | Right | Refused | Wrong |\n|---|---|---|---|---|")
    for style, tally in tallies.items():
        shares = (f"{tally[each] / tally.total():.1%}" for each in ("right", "refused"))
        print(f"| {style} | {tally.total():,} | {' | '.join(shares)} | {tally['wrong']} |")


if __name__ == "__main__":
    main()
