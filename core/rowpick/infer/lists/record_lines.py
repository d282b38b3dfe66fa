"""Like elements that are no list, because each is another field of the record around them."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice, pairwise

from rowpick.document.nodes import Element
from rowpick.document.tree import spread, text_of
from rowpick.infer.lists.row_groups import RowGroup
from rowpick.infer.page.class_names import stable_classes
from rowpick.infer.page.labels import icon_name, icons_at
from rowpick.infer.page.table_kinds import is_list_of_lines
from rowpick.infer.scoring import is_most

_RECORDS_COMPARED = 8
_MOST_LINES = 30
_PIECES_OF_A_LINE = 4
_LONGEST_LABEL = 45


def are_lines_of_records(group: RowGroup) -> bool:
    """Whether the rows come in several sets that each go through the same labels or kinds of value.

    The items of a list are like their neighbours. A record's lines differ from their neighbours,
    and are like the lines of the next record.
    """
    if _follows_its_label(group):
        return True
    by_parent: dict[Element | None, list[Element]] = {}
    for line in group.pool[: 10 * _MOST_LINES]:
        by_parent.setdefault(line.getparent(), []).append(line)
    records = [lines for lines in by_parent.values() if 1 < len(lines) <= _MOST_LINES]
    if len(records) < 2 or any(map(is_list_of_lines, islice(group.seed.iterancestors(), 2))):
        return False
    records = list(spread(records, _RECORDS_COMPARED))
    if len({tuple(map(text_of, lines)) for lines in records}) < 2:
        return False
    if _have_labels(records, is_small=group.pieces <= _PIECES_OF_A_LINE):
        return True
    return len(records) > 2 and group.pieces < 2 and _take_turns(records, _kind_of)


def _follows_its_label(group: RowGroup) -> bool:
    """Whether the seed is the second of two, whose first is a label that other lines have too."""
    label = next(group.seed.itersiblings("*", preceding=True), None)
    line = group.seed.getparent()
    if (
        label is None
        or line is None
        or label.tag == "td"
        or line.findall("*") != [label, group.seed]
    ):
        return False
    firsts = [each for each in group.pool[: 10 * _MOST_LINES] if each.getprevious() is None]
    texts = Counter(text_of(each) for each in firsts if len(each) < 2)
    recurring = sum(count for count in texts.values() if count > 1)
    return label in firsts and len(texts) > 1 and 2 * recurring > len(firsts)


def _have_labels(records: Sequence[Sequence[Element]], *, is_small: bool) -> bool:
    labels = [list(filter(None, map(_label_of, lines))) for lines in records]
    counts = Counter(label for own in labels for label in set(own))
    # Cards may open with a category, but then some stand beside another of the same.
    are_distinct = all(len(set(own)) == len(own) for own in labels)
    shared = sum(2 * count > len(records) for count in counts.values())
    has_colons = is_most(sum(label.endswith(":") for label in counts), len(counts))
    is_labelled = 2 * counts.total() >= sum(map(len, records))
    if not are_distinct or not is_labelled:
        return False
    if has_colons:
        return shared > 0
    recurring = sum(count for count in counts.values() if count > 1)
    is_template = shared > 1 and is_most(recurring, counts.total())
    return is_small and is_template and _take_turns(records, _label_of)


def _take_turns(records: Sequence[Sequence[Element]], kind_of: Callable[[Element], object]) -> bool:
    """Whether most records open with the same kind of line, and go on with other kinds."""
    kinds = [list(map(kind_of, lines)) for lines in records]
    [(_, openings)] = Counter(own[0] for own in kinds).most_common(1)
    changes = [first != second for own in kinds for first, second in pairwise(own)]
    is_opening_apart = is_most(sum(own[0] != own[1] for own in kinds), len(kinds))
    is_regular = is_opening_apart or len(set(map(tuple, kinds))) == 1
    return is_most(openings, len(kinds)) and is_regular and 2 * sum(changes) >= len(changes)


def _label_of(line: Element) -> str:
    """Give the words that introduce a line's value, in it or just before it."""
    before = next(line.itersiblings("*", preceding=True), None)
    term = line if line.tag == "dt" or before is None else before
    if term.tag == "dt" or (term is before and text_of(term).endswith((":", "："))):
        return f"{text_of(term).rstrip(':：')}:" if len(text_of(term)) <= _LONGEST_LABEL else ""
    icon = next((each for each in icons_at(line) if each.getparent() is line), None)
    if icon is not None and (name := icon_name(icon)):
        return f"{sorted(map(str, name))}:"
    pieces = list(islice(filter(None, map(str.strip, line.itertext())), 2))
    label, colon, rest = "".join(pieces[:1]).replace("：", ":").partition(":")
    has_value = bool(rest) or len(pieces) > 1
    is_words = len(label) <= _LONGEST_LABEL and label[:1].isalpha()
    return label + colon if has_value and is_words else ""


def _kind_of(line: Element) -> object:
    text = text_of(line)
    marks = re.sub(r"[\w\s.,]", "", text) if len(text) < 20 else ""
    is_numeric = sum(map(str.isalpha, text)) <= 4 * sum(map(str.isdigit, text))
    parts = frozenset(each.tag for each in line.iterdescendants("a", "img", "time"))
    return stable_classes(line), parts, is_numeric and (marks, text[:1].isdigit())
