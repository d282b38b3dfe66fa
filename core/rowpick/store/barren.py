"""Going on past pages that bring nothing new, and knowing when to stop."""

import re

from rowpick.target import Target

_NUMBER = re.compile(r"(\d+)")
# A site that is asked for a page past its last may repeat that one, or an empty one, for ever.
# An archive may have a month of empty days, or of days with one and the same value.
_PATIENCE = (3, 7, 32)


def patience(*, has_few_rows: bool, has_own_label: bool, is_counted: bool) -> int:
    """How many barren pages in a row end a chain. Counting on is no sign that it still moves."""
    return _PATIENCE[0 if is_counted else has_few_rows + has_own_label]


def guess_after(before: Target, last: Target) -> Target | None:
    """The address after these two, where they count: /?p=6 and /?p=7 give /?p=8."""
    if last.body is not None:
        return None
    old, new = _NUMBER.split(before.url), _NUMBER.split(last.url)
    if old[::2] == new[::2]:
        places = [n for n in range(1, len(new), 2) if old[n] != new[n]]
    else:
        # A list's first page often has no number.
        places = [n for n in range(1, len(new), 2) if new[n] == "2"][-1:]
        old = ["1"] * len(new)
    if len(places) != 1 or max(len(old[places[0]]), len(new[places[0]])) > 18:
        return None
    place = places[0]
    number = 2 * int(new[place]) - int(old[place])
    new[place] = f"{number:0{len(new[place]) if new[place].startswith('0') else 1}}"
    return Target("".join(new)) if number >= 0 else None
