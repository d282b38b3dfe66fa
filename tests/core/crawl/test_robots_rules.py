import random
import re

import pytest

from rowpick.crawl.policies.robots_rules import RobotsRules
from tests.support.recipes import LIST
from tests.support.runner import items
from tests.support.site import reply


def rules(text):
    """A bar stands for a line's end, and UA for the key that names a crawler."""
    return RobotsRules(text.replace("|", "\n").replace("UA", "User-agent:"), "rowpick")


def allows(text, path="/a"):
    return rules(text).allows(f"http://a.test{path}")


@pytest.mark.parametrize(
    ("text", "is_allowed"),
    [
        ("UA *|Crawl-delay: 1|UA other|Disallow: /a", False),
        ("UA *|Sitemap: /s.xml|Noindex: /b||UA other|Disallow: /a", False),
        ("UA *|Disallow: /b|Sitemap: /s.xml|Disallow: /a", False),
        ("UA *|Disallow:|UA other|Disallow: /a", True),
        ("UA *|Disallow: /a|UA other|Allow: /|UA *|Disallow: /b", False),
        ("UA rowpick|Disallow: /b|UA *|Allow: /a|UA RowPick|Disallow: /a", False),
        ("UA *|Disallow: /|UA rowpick", True),
        ("UA row|UA pick|UA rowpicker|UA rowpick-news|UA Mozilla|Allow: /|UA *|Disallow: /", False),
        ("UA rowpick/0.1.0|Disallow: /", False),
        ("UA *bot|Disallow: /", True),
        ("Disallow: /|UA *|Disallow: /b", True),
        ("USER-AGENT\t: * # all\rdisallow:/a#b\r\n", False),
        ("UA *|# old\u2028Allow: /a\x0cAllow: /a|Disallow: /", False),
        ("User agent *|Dissallow /a", False),
    ],
)
def test_which_rules_are_ours(text, is_allowed):
    assert allows(text) == is_allowed


@pytest.mark.parametrize(
    ("text", "path", "is_allowed"),
    [
        ("Allow: /x/index.html|Disallow: /x/", "/x/", False),
        ("Allow: /x/index.html|Disallow: /x/", "/x/index.html", True),
        ("Allow: /index.html|Disallow: /index.html$", "/index.html", False),
        ("Allow: /a$|Disallow: /", "/a$b", False),
        ("Disallow: /a$", "/a#top", False),
        ("Disallow: /a$b", "/a$b", False),
        ("Disallow: /a%2A", "/a*", False),
        ("Disallow: /a%2A", "/ab", True),
        ("Disallow: /*0", "/a", True),
        ("Disallow: /*0|Disallow: /*.pdf$", "/a", True),
        ("Disallow: /*0|Disallow: /*.pdf$", "/a0", False),
        ("Disallow: /A", "/a", True),
        ("Disallow: /%7Ea", "/~%61", False),
        ("Disallow: /a%2Fb", "/a/b", True),
        ("Disallow: /ツ", "/%e3%83%84", False),
        ("Allow: /%E9|Disallow: /", "/%E8", False),
        ("Disallow: /a?to=http://b", "/a?to=http%3A%2F%2Fb", False),
        ("Disallow: /a?to=%2Fb", "/a?to=/b", False),
        ("Disallow: /*?", "/a?", False),
        ("Disallow: /", "/robots.txt", True),
        ("Disallow: /", "/a/robots.txt", False),
        ("Disallow: /" + "*a" * 200 + "b", "/" + "a" * 5000, True),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_a_rule_matches(text, path, is_allowed):
    assert allows(f"UA *|{text}", path) == is_allowed


def test_the_longest_match_decides_and_allow_wins_a_tie():
    rng, pieces = random.Random(1), ["a", "b", "/", "/index.html"]
    for _ in range(1500):
        path = "/a" + "".join(rng.choices(pieces, k=rng.randrange(3)))
        lines, matching = ["UA *"], [(0, True)]
        for is_allowed in rng.choices([True, False], k=6):
            pattern = rng.choice(["/", "/a"]) + "".join(
                rng.choices([*pieces, "*"], k=rng.randrange(3))
            )
            pattern += rng.choice(["", "$"])
            lines.append(f"{'Allow' if is_allowed else 'Disallow'}: {pattern}")
            if re.match(pattern.replace(".", r"\.").replace("*", ".*"), path):
                matching.append((len(pattern), is_allowed))
        assert allows("|".join(lines), path) == max(matching)[1], (lines, path)


@pytest.mark.parametrize(
    ("text", "delay"),
    [
        ("UA other|Crawl-delay: 30|UA *|Disallow: /a", 0),
        ("UA *|Crawl-delay: 2|UA other|Crawl-delay: 30", 2),
        ("UA *|UA other|Disallow: /a|Crawl-delay: 2.5", 2.5),
        ("UA *|Crawl-delay: 9|Allow: /|UA rowpick|Crawl-delay: 2", 2),
        ("UA *|Crawl-delay: 3|Allow: /|UA *|Crawl-delay: 1", 3),
        ("UA *|Crawl-delay: inf|Crawl-delay: soon|Crawl-delay: -1|Crawl-delay: nan", 0),
    ],
)
def test_a_delay_is_for_the_names_just_above_it(text, delay):
    assert rules(text).crawl_delay == delay


def test_a_file_that_is_not_utf_8_is_compared_by_its_bytes(site, runner):
    site["/robots.txt"] = reply(b"User-agent: *\rDisallow: /caf\xe9", type="text/plain")
    site["*"] = items("Ash")
    runner.run(LIST, start="/caf%E9 /caf%E8")
    assert site.paths == ["/caf%E8"]
