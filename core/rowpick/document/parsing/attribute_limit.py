"""Finding an element with too many attributes before it is parsed.

Lexbor's time grows with the square of their number, and it cannot be interrupted. Reading every
tag first would slow every page, so the text is only sampled. That raises no more than a suspicion,
since the words of a script look like attributes too, and Lexbor itself is asked to confirm it.
"""

import re
from collections.abc import Iterator
from heapq import merge

from selectolax.lexbor import LexborHTMLParser

from rowpick.errors import RowpickError

MAX_ATTRIBUTES = 2000

# An element that fits between two samples is parsed in a few hundredths of a second.
_SAMPLE_EVERY = 32_768
# So is this number of comparisons between names.
_AFFORDABLE = 8000**2
# Scripts are the only long runs of ordinary pages. A page could feign one, so the trust is limited.
_TRUSTED_SAMPLES = 8
_SCRIPT = re.compile("<(?:script|style)[^>]{0,500}>")
_SPACE = r"\t\n\f\r "
_ONE_ATTRIBUTE = (
    rf"[{_SPACE}/]*+([^{_SPACE}/>][^{_SPACE}/>=]*+)"
    rf"""(?:[{_SPACE}]*+=[{_SPACE}]*+(?:"[^"]*+"|'[^']*+'|[^{_SPACE}>]*+))?+"""
)
_ATTRIBUTE, _RUN = re.compile(_ONE_ATTRIBUTE), re.compile(f"(?:{_ONE_ATTRIBUTE})*+")
_MERGING_TAG = re.compile(rf"<(?i:html|body)[{_SPACE}/]")
_TEMPLATE = re.compile("<(/?)template", re.IGNORECASE)


def check_attribute_count(count: int) -> None:
    if count > MAX_ATTRIBUTES:
        raise RowpickError(f"An element of the page has over {MAX_ATTRIBUTES:,} attributes.")


def refuse_crowding_early(markup: str) -> None:
    if len(markup) < 2 * _SAMPLE_EVERY:
        return
    for place in merge(_suspects_in_one_tag(markup), _suspects_in_merged_tags(markup)):
        # A template's content is out of a selector's reach.
        beginning = _TEMPLATE.sub(r"<\1div", markup[:place]) + ">"
        for node in LexborHTMLParser(beginning, scripting=True).css("*"):
            check_attribute_count(len(node.attributes))


def _suspects_in_one_tag(markup: str) -> Iterator[int]:
    """Places at which so many different names have stood in a row that parsing may be slow."""
    cost = 0
    for start, end in _long_runs(markup):
        names: set[str] = set()
        for attribute in _ATTRIBUTE.finditer(markup, start, end):
            names.add(attribute[1])
            if len(names) > MAX_ATTRIBUTES and cost + len(names) ** 2 > _AFFORDABLE:
                yield attribute.end()
                cost = 0
                break
        else:
            cost += len(names) ** 2


def _long_runs(markup: str) -> Iterator[tuple[int, int]]:
    """A sample may fall between two attributes, or inside either kind of quotation marks."""
    sample, trusted = 0, 0
    while (sample := sample + _SAMPLE_EVERY) < len(markup):
        if trusted < _TRUSTED_SAMPLES and _seems_in_script(markup, sample):
            trusted += 1
            continue
        after_quotes = (markup.find(mark, sample, sample + _SAMPLE_EVERY) + 1 for mark in "\"'")
        runs = (_RUN.match(markup, start) for start in (sample, *after_quotes) if start)
        spans = [run.span() for run in runs if run and run.end() - run.start() > _SAMPLE_EVERY]
        yield from spans
        sample = max([sample, *(end for _, end in spans)])


def _seems_in_script(markup: str, place: int) -> bool:
    last_tag = max(markup.rfind("<", 0, place), 0)
    return _SCRIPT.match(markup, last_tag, place) is not None


def _suspects_in_merged_tags(markup: str) -> Iterator[int]:
    """Each further `html` or `body` tag adds its attributes to the first."""
    names: set[str] = set()
    suspicious, place = 2 * MAX_ATTRIBUTES, 0
    while (tag := _MERGING_TAG.search(markup, place)) and (run := _RUN.match(markup, tag.end())):
        place = run.end()
        names.update(_ATTRIBUTE.findall(markup, tag.end(), place))
        if len(names) > suspicious:
            suspicious = len(names) + max(2 * MAX_ATTRIBUTES, len(names) // 4)
            yield place
