"""The same page gives the same recipe, whatever the order of Python's sets."""

import os
import random
import subprocess
import sys

from rowpick.document.selecting.selectors import select
from rowpick.infer import infer_page, propose_lists
from rowpick.recipe.model import PageType
from tests.support.pages import TREES, page_of
from tests.support.repairs import mend_page

TAGS = ["p", "b", "i", "u", "em", "span", "small", "cite", "code", "kbd", "var", "samp"]


def mixed_list(rng):
    """Equally many rows of three makes, with equally many parts, so that they tie."""
    tags = rng.sample(TAGS, 12)
    rows = []
    for n in range(rng.choice([6, 9, 12])):
        name, own = rng.choice(TREES), tags[n % 3 :: 3]
        parts = "".join(f'<{t} class="{t}-part">{t} {name} {n}</{t}>' for t in own)
        rows.append(f'<div><img src="/{n}.jpg" alt="{name}">{parts}</div>')
    return page_of("".join(rows))


def recipes():
    for seed in range(12):
        rng = random.Random(seed)
        document = mixed_list(rng)
        yield propose_lists(document)
        yield infer_page(document, {"value": select("div > *", document)[:1]}, single=False)
        fields = {name: {"select": "img", "attr": name} for name in ("src", "alt")}
        yield mend_page("list", PageType(rows="div", fields=fields), document, mixed_list(rng))


def test_every_hash_seed_gives_the_same_recipes():
    # Sets of elements are ordered by address, which differs from process to process too.
    program = f"import runpy; print(*runpy.run_path({__file__!r})['recipes'](), sep='\\n')"
    outputs = []
    for seed in "123":
        environment = {**os.environ, "PYTHONHASHSEED": seed, "PYTHONIOENCODING": "ascii:replace"}
        command = [sys.executable, "-c", program]
        outputs.append(subprocess.check_output(command, env=environment, text=True).splitlines())
    assert len(outputs[0]) == 36
    assert outputs[0] == outputs[1] == outputs[2]
