"""Telling new rows from changed ones, on lists that grow or slide."""

import random

import pytest

from rowpick.browse.new_rows import SeenRows


def mark(number, tick, dice):
    town = dice.choice(["Bala", "Deal", "Hythe", f"Town {dice.randrange(30)}"])
    return "\x1f".join((f"Item {number}", town, f"{tick + number} views"))


@pytest.mark.parametrize("seed", range(20))
def test_each_row_is_taken_once_though_all_change_with_each_look(seed):
    dice, seen, taken = random.Random(seed), SeenRows(), []
    start, end = 0, 8
    for tick in range(12):
        shown = [mark(n, 1000 * tick, random.Random(n)) for n in range(start, end)]
        changed = seen.changed_among(shown)
        assert all(taken[-ago] == start + place for place, ago in changed.items())
        assert len(changed) == len(taken) - start
        taken += (start + place for place in seen.new_among(shown))
        seen.add(shown)
        assert taken == list(range(end))
        start = dice.randint(start, end - 3) if seed % 2 else 0
        end += dice.randrange(6)


def test_rows_that_share_a_town_with_earlier_ones_are_new():
    seen = SeenRows()
    seen.add(["Ann\x1fBala", "Bob\x1fDeal", "Cy\x1fHythe"])
    assert list(seen.new_among(["Di\x1fHythe", "Ed\x1fBala", "Flo\x1fRye"])) == [0, 1, 2]
