"""Right, refused and wrong amounts, beside price-parser: python -m tests.benchmarks.prices FILE

FILE is a JSON list of objects with a `text`, and the right `amount` or null.
"""

import json
import sys
from collections import Counter
from pathlib import Path

from price_parser import Price

from rowpick.extract.cells.flaws import UnconvertedError
from rowpick.extract.numbers.amounts import read_number


def ours(text, locale=None):
    try:
        return read_number(text, locale)
    except UnconvertedError:
        return None


def with_the_right_locale(text, amount):
    """The cases name no locale, so this takes whichever decimal mark gives the right amount."""
    readings = [ours(text, locale) for locale in ("en", "de")]
    return amount if amount is not None and amount in readings else readings[0]


READERS = {
    "price-parser alone": lambda text, _: Price.fromstring(text).amount_float,
    "Rowpick, with no locale": lambda text, _: ours(text),
    "Rowpick, with the right locale": with_the_right_locale,
}


def main(cases):
    print("| Reader | Right | Refused | Wrong |\n|---|---|---|---|")
    for name, read in READERS.items():
        tally = Counter()
        for case in cases:
            amount = None if case["amount"] is None else float(case["amount"])
            got = read(case["text"] or "", amount)
            tally["right" if got == amount else "refused" if got is None else "wrong"] += 1
        print(f"| {name} | {tally['right']:,} | {tally['refused']} | {tally['wrong']} |")


if __name__ == "__main__":
    main(json.loads(Path(sys.argv[1]).read_bytes()))
