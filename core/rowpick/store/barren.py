"""Guessing the address of a list's next page from those of the two before it."""

import re

from rowpick.target import Target

_NUMBER = re.compile(r"(\d+)")


def guess_after(before: Target, last: Target) -> Target | None:
    """The address after these two, where they count: /?p=6 and /?p=7 give /?p=8."""
    if last.body is not None:
        return None
    old, new = _NUMBER.split(before.url), _NUMBER.split(last.url)
    if old[::2] == new[::2]:
        places = [place for place in range(1, len(new), 2) if old[place] != new[place]]
    else:
        # A list's first page often has no number.
        places = [place for place in range(1, len(new), 2) if new[place] == "2"][-1:]
        old = ["1"] * len(new)
    if len(places) != 1 or max(len(old[places[0]]), len(new[places[0]])) > 18:
        return None
    place = places[0]
    number = 2 * int(new[place]) - int(old[place])
    new[place] = f"{number:0{len(new[place]) if new[place].startswith('0') else 1}}"
    return Target("".join(new)) if number >= 0 else None
