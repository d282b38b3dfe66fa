"""A page as a browser holds it at one moment, as a document.

It is a list of nodes and not HTML, because scripts build trees that no markup can spell. A shadow
root's nodes stand first among their host's children, and each frame is a tree of its own.
"""

import json
import re
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

from lxml import etree

from rowpick.document import html_tree
from rowpick.document.nodes import Attribute, Document, Element, Node, TextNode
from rowpick.document.styles.hiding import ComputedStyles, Hiding
from rowpick.web.addresses import without_anchor

SNAPSHOT_TYPE = "application/x-rowpick-snapshot"
_JSON_TEXT = re.compile(r'"(?:[^"\\]|\\.)*"')

Spot: TypeAlias = tuple[str, int]
"""How the browser's script names a node: by its frame's id and its position in the snapshot."""


def is_snapshot(content_type: str | None) -> bool:
    return (content_type or "").startswith(SNAPSHOT_TYPE)


def about_frame(part: str) -> dict[str, Any]:
    about: dict[str, Any] = json.loads(part[: part.index("\n")])
    return about


def updated(earlier: "Snapshot | None", answers: Sequence[str]) -> "Snapshot":
    """The snapshot that the frames' answers make, which is `earlier` itself if none has changed."""
    known = dict(zip(earlier.versions, earlier.parts, strict=True)) if earlier else {}
    parts = []
    for answer in filter(None, answers):
        # A frame that has not changed answers without its nodes.
        if part := known.get(about_frame(answer)["id"]) if answer.endswith("\n") else answer:
            parts.append(part)
    return earlier if earlier is not None and parts == earlier.parts else Snapshot(parts)


class _Trees(NamedTuple):
    """The trees of a snapshot, each under the id of its frame."""

    documents: dict[str, Document]
    nodes: dict[str, list[Element | TextNode]]
    holders: dict[str, tuple[str, Element]]
    """The frame around it, and the element there that holds it."""


class Snapshot:
    """Turns what the browser's script sent into documents, and ties their nodes to the browser's.

    It has a part for each frame, the main one first: a line of JSON about the frame, and one with
    its nodes. A node is [parent, tag, attributes], [parent, text] or a comment's [parent]. An
    element that the browser hides also says how, and so does the root, if the browser was asked.
    After that may come the address of its background.
    """

    def __init__(self, parts: Sequence[str], fetched: datetime | None = None) -> None:
        self.parts = parts
        self._fetched = fetched or datetime.now(UTC)
        self._about: list[dict[str, Any]] = list(map(about_frame, parts))
        self.url: str = without_anchor(self._about[0]["url"])
        self.encoding: str | None = self._about[0].get("encoding")
        """The encoding that the browser read the page in."""
        self.main_frame: str = self._about[0]["id"]
        self.versions: dict[str, int] = {each["id"]: each["version"] for each in self._about}
        self.omitted_rows: int = sum(each.get("omitted", 0) for each in self._about)
        """How many rows from the start of the list were collected earlier, and are left out."""

    @classmethod
    def from_body(cls, body: bytes, fetched: datetime) -> "Snapshot":
        return cls(body.decode().split("\0"), fetched)

    @property
    def body(self) -> bytes:
        return "\0".join(self.parts).encode()

    def body_with(self, change: Callable[[str], str]) -> bytes:
        """The body with each text changed. Positions are numbers, and stay as they are."""
        parts = (_JSON_TEXT.sub(lambda text: change(text[0]), part) for part in self.parts)
        return "\0".join(parts).encode()

    @property
    def document(self) -> Document:
        return self.document_in(self.main_frame)

    def document_in(self, frame: str) -> Document:
        return self._trees.documents[frame]

    def frames_around(self, frame: str) -> list[Element]:
        """The frame elements that lead to it, from the outermost in."""
        holder = self._trees.holders.get(frame)
        return [] if holder is None else [*self.frames_around(holder[0]), holder[1]]

    def node_at(self, spot: Spot) -> Element | TextNode:
        return self._trees.nodes[spot[0]][spot[1]]

    def spot_of(self, node: Node | None) -> Spot | None:
        return self._spots.get(node.parent if isinstance(node, Attribute) else node)

    @cached_property
    def _spots(self) -> dict[Node | None, Spot]:
        spots: dict[Node | None, Spot] = {}
        for frame, nodes in self._trees.nodes.items():
            spots |= {node: (frame, position) for position, node in enumerate(nodes)}
        return spots

    @cached_property
    def _trees(self) -> _Trees:
        documents, nodes, holders = {}, {}, {}
        for about, part in zip(self._about, self.parts, strict=True):
            frame, url = about["id"], without_anchor(about["url"])
            nodes[frame] = _built(json.loads(part[part.index("\n") :]), about)
            documents[frame] = Document(url, nodes[frame][0], fetched=self._fetched)
        by_path = {tuple(about["path"]): about["id"] for about in self._about}
        for about in self._about:
            for position, index in about["frames"]:
                if inner := by_path.get((*about["path"], index)):
                    element = nodes[about["id"]][position]
                    html_tree.frames_in(element)[element] = documents[inner].root
                    holders[inner] = about["id"], element
        return _Trees(documents, nodes, holders)


def _built(described: list[list[Any]], about: dict[str, Any]) -> list[Any]:
    root = html_tree.new_root()
    html_tree.set_attributes(root, described[0][2])
    nodes: list[Any] = [root]
    last_child: dict[Element, Element] = {}
    hidden: dict[Element, Hiding] = {}
    backgrounds: dict[Element, str] = {}
    styles = ComputedStyles(hidden, backgrounds)
    if described[0][3:]:
        html_tree.set_styles(root, styles)
    for parent_position, *content in islice(described, 1, None):
        parent = nodes[parent_position]
        if len(content) == 1:
            previous = last_child.get(parent)
            html_tree.add_text(parent, previous, content[0])
            nodes.append(TextNode(parent if previous is None else previous, previous is not None))
        elif content:
            last_child[parent] = element = html_tree.add_element(parent, *content[:2])
            nodes.append(element)
            if content[2:]:
                hidden[element] = Hiding(content[2])
            if content[3:]:
                backgrounds[element] = content[3]
        else:
            parent.append(comment := etree.Comment())
            last_child[parent] = comment
            nodes.append(comment)
    for kind, positions in about.get("notes", {}).items():
        styles.notes[kind] = {nodes[position] for position in positions}
    return nodes
