"""An address's host and origin are the standard's, however it is spelt."""

import random

import pytest
from ada_url import URL

from rowpick.web.addresses import host_of, origin_of


def test_only_the_path_is_left_unparsed():
    chance = random.Random(1)
    pieces = ["a", "B.test", "é", "[::1]", ":81", *"/\\@:?# \t\n\0"]
    for _ in range(5000):
        url = chance.choice(["http://", "https://"]) + "".join(chance.choices(pieces, k=5))
        try:
            whole = URL(url)
        except ValueError:
            with pytest.raises(ValueError, match="Invalid"):
                host_of(url)
        else:
            assert (host_of(url), origin_of(url)) == (whole.hostname, whole.origin), url
