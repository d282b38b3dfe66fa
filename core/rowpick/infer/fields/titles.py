"""Which slot of a list's rows holds their titles."""

from collections.abc import Sequence
from math import exp

from rowpick.document.nodes import Element, TreeNode, element_of
from rowpick.document.tree import HEADINGS, lineage, route, text_of
from rowpick.infer.lists.slots import Slot
from rowpick.infer.scoring import THRESHOLDS, WEIGHTS, Features, ln
from rowpick.infer.words.fields import TITLE_NAME

_TITLE, _TITLE_TEXT = WEIGHTS["points.title"], WEIGHTS["points.title_text"]
_ROWS_READ = 20


def title_among(slots: Sequence[Slot], rows: Sequence[Element]) -> Slot | None:
    """Titles differ from row to row, are a few words long, and are headings or links."""
    rows = rows[:_ROWS_READ]

    def features(slot: Slot) -> Features:
        by_text = {text_of(slot.nodes[row]): row for row in rows if row in slot.nodes}
        titles = sum(_worth(text, row, slot.nodes[row]) for text, row in by_text.items())
        place = slots.index(slot)
        return {"titles": ln(titles / len(rows)), "compound": slot.is_whole, "place": place}

    shown = [slot for slot in slots if not slot.is_aside]
    for best, score in _TITLE.rank(shown, features, "Title").items():
        # Its place only settles which of several it is.
        return best if score - _TITLE.place * slots.index(best) > THRESHOLDS.least_title else None
    return None


def _worth(text: str, row: Element, node: TreeNode) -> float:
    near = [row, *route(row, node)][-3:]
    names = " ".join(f"{each.get('class', '')} {each.get('itemprop', '')}" for each in near)
    marks = {
        "text": 1,
        "in_heading": any(each.tag in (*HEADINGS, "cite") for each in near),
        "in_link": any(each.tag == "a" for each in lineage(node)),
        "named_title": TITLE_NAME.search(names) is not None,
        "is_link": element_of(node).tag == "a",
        "letters": min(len(text), 40),
    }
    is_wordy = sum(map(str.isalpha, text)) > len(text) / 2
    doubts = {"not_words": not is_wordy, "odd_length": not 4 <= len(text) <= 160}
    return _TITLE_TEXT.score(marks) * exp(_TITLE.score(doubts))
