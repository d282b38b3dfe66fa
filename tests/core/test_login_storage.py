"""Which items of a browser's storage are kept as a login, and which of their values are tokens."""

import json

import pytest

from rowpick.credentials.login_storage import LoginStorage
from rowpick.credentials.saved_logins import save_login, saved_login, saved_storage
from rowpick.credentials.tokens import is_part_of_login, tokens_in
from rowpick.system.files import private_path
from rowpick.web.storage import StorageKey
from tests.support.recipes import recipe_of

TOKEN = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln"
RECORDS = [{"id": "5f1d7f3e9b1e8a3c4d5e6f70", "author": "Ann"}, {"id": "7", "author": "Bo"}]


def recipe():
    body = '[login]\nurl = "https://id.shop.test/in"\n[pages.list]\nfields = { name = "h1" }'
    return recipe_of(body, "http://shop.test/")


def key(name, origin="http://shop.test"):
    return StorageKey(origin, "local", name)


@pytest.mark.parametrize(
    ("name", "value", "is_kept", "tokens"),
    [
        ("token", "member-demo", True, ["member-demo"]),
        ("jeton", json.dumps(TOKEN), True, [TOKEN]),
        ("h", f"Bearer {TOKEN}", True, [TOKEN]),
        ("persist", json.dumps({"a": json.dumps({"jwt": TOKEN}), "page": 2}), True, [TOKEN]),
        (
            "user",
            json.dumps({"email": "ann1234567890abcdef@shop.test", "roles": RECORDS}),
            True,
            [],
        ),
        ("angemeldet", "ja", True, []),
        ("token", "undefined", True, []),
        ("table", json.dumps({"time": 1, "start": 20, "length": 10}), False, []),
        ("currentPage", "3", False, []),
        ("produkte", json.dumps({"data": RECORDS}), False, []),
    ],
)
def test_a_login_is_told_from_stored_rows_and_places_in_lists(name, value, is_kept, tokens):
    assert is_part_of_login(name, value) == is_kept
    assert list(tokens_in({key(name): value}).values()) == tokens


def test_only_the_sites_own_origins_are_kept():
    own = ["http://shop.test", "https://shop.test", "https://id.shop.test", "https://app.shop.test"]
    others = ["https://mail.test", "http://shop.test:81", "https://myshop.test", "null"]
    save_login(recipe(), [], {key("token", origin): TOKEN for origin in own + others})
    assert [each.origin for each in saved_storage(recipe())] == own


def test_a_renewal_takes_tokens_and_their_times_and_loses_none():
    before = {key("token"): "one", key("until"): "1700000000", key("seite"): "1", key("jwt"): "x"}
    login = LoginStorage(recipe(), before)
    renewed = {key("token"): "two", key("until"): "1700000900"}
    login.renew({**renewed, key("seite"): "9", key("jwt"): "null", key("colour"): "red"})
    assert login.items == before | renewed


def test_a_login_of_cookies_alone_is_one_file_as_it_always_was():
    save_login(recipe(), [], {key("token"): TOKEN})
    save_login(recipe(), [])
    (path,) = private_path("logins").iterdir()
    path.write_text('[["id", "7", "shop.test", "/", false, true, null]]')
    assert [each.value for each in saved_login(recipe())] == ["7"]
    assert saved_storage(recipe()) == {}
