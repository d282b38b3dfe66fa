"""Blocks of labels and values: two-column tables, `dl` lists and "Label: value" lines."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise

from rowpick.document.nodes import Element, TextNode
from rowpick.document.tables import span_of
from rowpick.document.tree import HEADINGS, Content, has_own_text, is_label, is_shown, siblings_near
from rowpick.document.visible_text import BLOCKS, NEVER_SHOWN, text_of_run, visible_text

_LONGEST_LABEL = 80
_MOST_WORDS_BEFORE_A_COLON = 6
_DEEPEST = 40
_COLONS = ":："
_SEPARATORS = " |•·;,/–—"
_MARKS_OF_DIRECTION = "\u200e\u200f"
# A colon between digits is a time's or a ratio's, and one before slashes is an address's.
_LABELLED = re.compile(r"([^:：]*[^\W\d_][^:：]*?)(?:(?<!\d):(?!//)|:(?![\d/])|：)(.*)")
_BETWEEN_PAIRS = re.compile(r" [|•·] |; ")
_LABEL_CLASS = re.compile(r"label|(?<![a-z])(key|term|lbl)(?![a-z])", re.IGNORECASE)
_WORDED = re.compile(r"\W*\d*[^\W\d]")
_TABLE_PARTS = ("table", "thead", "tbody", "tfoot", "tr")
_NO_FACTS = NEVER_SHOWN | {"button", "svg", "select"}


@dataclass(frozen=True)
class Pair:
    """A label and its value, with the nodes that show them. One node may show both."""

    label: str
    value: str
    label_node: Content
    value_nodes: tuple[Content, ...] = ()
    is_marked: bool = True
    """Whether a colon, a tag or a class says that it is a label, and not only its place."""

    def continued(self, text: str, nodes: Iterable[Content]) -> "Pair":
        """The pair with one more line of its value."""
        if not text:
            return self
        gap = " " if self.value.endswith((",", ";")) else ", "
        value = f"{self.value}{gap}{text}" if self.value else text
        return replace(self, value=value, value_nodes=(*self.value_nodes, *nodes))


def read_pairs(block: Element, depth: int = 0) -> list[Pair]:
    """Gives the labels in a block with their values, in order. What has no label is left out."""
    if depth > _DEEPEST:
        return []
    if block.tag in _TABLE_PARTS:
        return _in_table(block, depth)
    parts = _parts_of(block)
    if any(part.tag == "dt" for part in parts):
        return _in_terms(block, parts, depth)
    if not has_own_text(block) and _take_turns(parts):
        return [_pair(*each) for each in zip(parts[::2], parts[1::2], strict=True)]
    return _in_lines(block, depth)


def _parts_of(element: Element) -> list[Element]:
    return list(filter(_counts, element.iterchildren("*")))


def _counts(element: Element) -> bool:
    """A closed panel holds what is true, and a hidden short label says what is not so."""
    if not isinstance(element.tag, str) or element.tag in _NO_FACTS:
        return False
    return is_shown(element) or not is_label(element)


def _pair(label: Element, *values: Element) -> Pair:
    text = visible_text(label)
    is_marked = label.tag in ("th", "dt") or _is_marked(label, text)
    pair = Pair(_bare(text), "", label, (), is_marked)
    for value in values:
        pair = pair.continued(_value_in(value), [value])
    return pair


def _value_in(element: Element) -> str:
    """A list's items stay apart, and a tick or a flag stands for the words that it is given."""
    items = [visible_text(each) for each in element.iterdescendants("li") if is_shown(each)]
    text = visible_text(element)
    if items and " ".join(items) == text:
        return ", ".join(each.rstrip(",") for each in items if each)
    named = (each.get("alt") or each.get("aria-label") for each in element.iter("*"))
    return _after_colon(text) or next(filter(None, named), "").strip()


def _bare(label: str) -> str:
    return label.strip(f" {_COLONS}{_MARKS_OF_DIRECTION}").lstrip("•·| ")


def _after_colon(value: str) -> str:
    return re.sub(
        f"^[ {_MARKS_OF_DIRECTION}]*([{_COLONS}](?!\\S*[)(]))?[ \u200e\u200f]*", "", value
    )


def _ends_in_colon(text: str) -> bool:
    return text.rstrip(f" {_MARKS_OF_DIRECTION}").endswith(tuple(_COLONS))


def _is_marked(label: Element, text: str) -> bool:
    is_named = label.tag == "label" or _LABEL_CLASS.search(label.get("class", "")) is not None
    return is_named or _ends_in_colon(text)


def _may_be_label(text: str) -> bool:
    return 0 < len(_bare(text)) <= _LONGEST_LABEL and _split(text)[1] == ""


def _split(text: str) -> tuple[str, str]:
    """Splits "Weight: 2 kg" in two. Both parts are empty where the text has no label."""
    found = _LABELLED.fullmatch(text) if ":" in text or "：" in text else None
    if found is None or len(found[1]) > _LONGEST_LABEL:
        return "", ""
    if len(found[1].split()) > _MOST_WORDS_BEFORE_A_COLON:
        return "", ""
    return _bare(found[1]), found[2].strip(f" {_MARKS_OF_DIRECTION}")


def _in_terms(holder: Element, parts: list[Element], depth: int) -> list[Pair]:
    """Terms share a description only in a wrapper. Elsewhere the first may just lack its own."""
    pairs: list[Pair] = []
    terms: list[Element] = []
    descriptions: list[Element] = []
    for part in (*parts, None):
        if part is not None and part.tag == "dd":
            descriptions.append(part)
            continue
        if descriptions or holder.tag == "dl" or part is None:
            pairs += (_pair(term, *descriptions) for term in terms)
            terms, descriptions = [], []
        if part is not None and part.tag == "dt":
            terms.append(part)
        elif part is not None:
            pairs += read_pairs(part, depth + 1)
    return [pair for pair in pairs if pair.label]


def _take_turns(parts: list[Element]) -> bool:
    """Whether labels and values alternate in one parent, as the cells of a CSS grid do."""
    if len(parts) < 4 or len(parts) % 2 or parts[0].tag in ("li", "p", "br", "a"):
        return False
    labels, values = ({(e.tag, e.get("class")) for e in parts[n::2]} for n in (0, 1))
    if len(labels) > 1 or labels & values or any(tag == "br" for tag, _ in values):
        return False
    are_plain = all(_may_be_label(visible_text(e)) and len(_parts_of(e)) < 2 for e in parts[::2])
    return are_plain and not any(len(_in_lines(each, _DEEPEST - 2)) > 1 for each in parts[1::2])


def _in_table(table: Element, depth: int) -> list[Pair]:
    groups = (table, *table.iterchildren("thead", "tbody", "tfoot"))
    rows = [table] if table.tag == "tr" else [r for g in groups for r in g.iterchildren("tr")]
    lines = [cells for row in rows if (cells := _cells_of(row))]
    is_headed = len(lines) > 1 and len(lines[0]) > 1 and _is_head(lines[0], lines[1])
    if is_headed and len(lines) == 2 and len(lines[0]) == len(lines[1]) > 2:
        return [_pair(label, value) for label, value in zip(*lines, strict=True)]
    pairs: list[Pair] = []
    spanned = 0
    for cells in lines[is_headed:]:
        if spanned and len(cells) == 1 and pairs:
            pairs[-1] = pairs[-1].continued(_value_in(cells[0]), cells)
            spanned -= 1
            continue
        spanned = span_of(cells[0], "rowspan") - 1 if len(cells) == 2 else 0
        for pair in _in_row(cells, depth):
            if pair.label:
                pairs.append(pair)
            elif pairs and len(cells) == 2:
                pairs[-1] = pairs[-1].continued(pair.value, pair.value_nodes)
    return pairs


def _cells_of(row: Element) -> list[Element]:
    cells = (cell for cell in row.iterchildren("th", "td") if is_shown(cell))
    return [cell for cell in cells if visible_text(cell) not in tuple(_COLONS)]


def _is_head(cells: list[Element], below: list[Element]) -> bool:
    is_declared = bool(cells[0].xpath("boolean(../parent::thead)"))
    are_headings = all(cell.tag == "th" for cell in cells)
    return is_declared or (are_headings and any(cell.tag == "td" for cell in below))


def _in_row(cells: list[Element], depth: int) -> Iterator[Pair]:
    # A cell that stands beside several pairs names their section.
    if len(cells) % 2 and len(cells) > 1 and span_of(cells[0], "rowspan") > 1:
        cells = cells[1:]
    if len(cells) % 2:
        cells = [cell for cell in cells if visible_text(cell)] or cells
    texts = [visible_text(cell) for cell in cells]
    if len(cells) == 1 and _ends_in_colon(texts[0]) and not span_of(cells[0], "colspan") > 1:
        yield _pair(cells[0])
        return
    is_layout = cells[0].find(".//table") is not None or (texts[0] and not _may_be_label(texts[0]))
    if len(cells) == 1 or (is_layout and cells[0].tag != "th"):
        yield from chain.from_iterable(read_pairs(cell, depth + 1) for cell in cells)
        return
    starts = [n for n, cell in enumerate(cells) if cell.tag == "th" or _ends_in_colon(texts[n])]
    if not starts or len(starts) == len(cells):
        starts = [0] if len(cells) % 2 else list(range(0, len(cells), 2))
    for start, end in pairwise((*starts, len(cells))):
        yield _pair(*cells[start:end])


@dataclass
class _Line:
    """Inline content up to a break or the next label: bare text, then elements with their tails."""

    lead: TextNode | None
    elements: list[Element] = field(default_factory=list)

    @property
    def text(self) -> str:
        return text_of_run(self.lead.text if self.lead else "", self.elements)

    @property
    def nodes(self) -> list[Content]:
        nodes: list[Content] = [self.lead] if self.lead else []
        for element in filter(lambda each: isinstance(each.tag, str), self.elements):
            nodes += (element, TextNode(element, is_tail=True))
        return [each for each in nodes if _says_something(each)]


def _says_something(node: Content) -> bool:
    if isinstance(node, TextNode):
        return bool(node.text.strip().strip(_SEPARATORS + _COLONS))
    return _counts(node) and is_shown(node) and bool(visible_text(node).strip(_COLONS))


def _lines_of(block: Element) -> list[_Line | Element]:
    """Splits a block's content into lines, and the elements that have lines of their own."""
    line = _Line(TextNode(block, is_tail=False))
    found: list[_Line | Element] = [line]
    for child in block:
        counts = _counts(child)
        if child.tag == "button" or (counts and _stands_apart(child, line)):
            line = _Line(TextNode(child, is_tail=True))
            found += (child, line) if counts and child.tag != "br" else (line,)
        elif counts and _is_label_with_colon(child) and _has_a_value(line):
            found.append(line := _Line(None, [child]))
        else:
            line.elements.append(child)
    return [each for each in found if (each.nodes if isinstance(each, _Line) else _shows(each))]


def _shows(element: Element) -> bool:
    return bool(visible_text(element, hidden=True).strip(_COLONS))


def _stands_apart(child: Element, line: _Line) -> bool:
    if any(each.tag in BLOCKS for each in child.iter("*")):
        return True
    if line.nodes or _says_something(TextNode(child, is_tail=True)):
        return False
    # An inline wrapper may hold a whole pair.
    has_two_parts = len([each for each in _parts_of(child) if _shows(each)]) == 2
    return bool(_split(visible_text(child))[1]) or (has_two_parts and not has_own_text(child))


def _has_a_value(line: _Line) -> bool:
    nodes = line.nodes
    return len(nodes) > 1 or bool(nodes and _split(line.text)[0])


def _is_label_with_colon(element: Element) -> bool:
    text = visible_text(element)
    has_colon = _ends_in_colon(text) or (element.tail or "").lstrip()[:1] in tuple(_COLONS)
    return has_colon and element.tag != "a" and is_shown(element) and _may_be_label(text)


def _in_lines(block: Element, depth: int) -> list[Pair]:
    lines = _lines_of(block)
    inner = [_on_line(e) if isinstance(e, _Line) else read_pairs(e, depth + 1) for e in lines]
    if pair := _as_one_pair(block, lines, inner):
        return [pair]
    pairs: list[Pair] = []
    takes_a_block = takes_a_line = False
    for line, own in zip(lines, inner, strict=True):
        is_inline = isinstance(line, _Line)
        if own:
            # A label that only has other labels under it is their heading.
            if pairs and takes_a_block and _is_heading(pairs[-1], own[0]):
                pairs.pop()
            pairs += own
            takes_a_block, takes_a_line = not own[-1].value, is_inline
        elif takes_a_block or (takes_a_line and is_inline):
            pairs[-1] = pairs[-1].continued(*_as_value(line))
            takes_a_block, takes_a_line = False, is_inline
        else:
            takes_a_line = False
    return pairs


def _is_heading(empty: Pair, below: Pair) -> bool:
    """A label without a value is a heading if it is one by its tag, or looks unlike the next."""
    own, other = (getattr(each.label_node, "tag", None) for each in (empty, below))
    return own != other or (own in HEADINGS and not below.value)


def _as_value(line: _Line | Element) -> tuple[str, list[Content]]:
    return (line.text, line.nodes) if isinstance(line, _Line) else (_value_in(line), [line])


def _as_one_pair(
    block: Element, lines: Sequence[_Line | Element], inner: list[list[Pair]]
) -> Pair | None:
    """Reads a block that is a label and then its value, either of which is a block itself."""
    if len(lines) < 2 or any(pair.value for pair in inner[0]):
        return None
    first = lines[0].nodes[0] if isinstance(lines[0], _Line) else lines[0]
    text = _as_value(lines[0])[0]
    if not isinstance(first, Element) or first.tag in ("li", "a") or not _may_be_label(text):
        return None
    below, is_marked = list(chain(*inner[1:])), _is_marked(first, text)
    # A value may have a colon in it, but what has labels of its own is a section.
    has_labels = len(below) > 1 or any(each.label_node not in each.value_nodes for each in below)
    if has_labels or (below and (first.tag in HEADINGS or len(lines) > 2)):
        return None
    is_prose = first.tag == "p" and not any(each.tag == block.tag for each in siblings_near(block))
    if not is_marked and (len(lines) > 2 or is_prose or not _WORDED.match(text)):
        return None
    pair = Pair(_bare(text), "", first, (), is_marked)
    for line in lines[1:]:
        pair = pair.continued(*_as_value(line))
    return pair


def _on_line(line: _Line) -> list[Pair]:
    text, (first, *rest) = line.text.strip(" |•·"), line.nodes
    label, value = _split(text)
    opening = visible_text(first) if isinstance(first, Element) else ""
    after = text.partition(opening)[2] if opening else ""
    if isinstance(first, Element) and _may_be_label(opening):
        is_marked = _is_marked(first, opening) or after.lstrip()[:1] in tuple(_COLONS)
        # "<b>Net</b> weight: 2 kg" has only a part of its label in bold.
        is_a_part = bool(label) and after.lstrip()[:1].islower()
        is_worded = first.tag != "a" and _WORDED.match(opening) is not None
        if is_marked or (rest and is_worded and not is_a_part):
            value = _after_colon(after).strip(" |•·;,")
            return [Pair(_bare(opening), value, first, tuple(rest), is_marked)]
    if not label:
        return []
    parts = [_split(part) for part in _BETWEEN_PAIRS.split(text)]
    if len(parts) > 1 and all(label for label, _ in parts):
        return [Pair(label, value, first, (first, *rest)) for label, value in parts]
    is_all_label = isinstance(first, TextNode) and _ends_in_colon(first.text.strip())
    return [Pair(label, value, first, tuple(rest) if is_all_label else (first, *rest))]
