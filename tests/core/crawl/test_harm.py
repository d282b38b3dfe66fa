"""What a run must not do to the user's account, to their secrets, or to a site that refuses it."""

import base64
import html
import json
import logging
import random
from urllib.parse import quote, quote_plus

import pytest

from rowpick.crawl.http.redaction import Secrets
from rowpick.crawl.tasks import page_checks
from rowpick.credentials.saved_logins import save_login
from rowpick.recipe.file import load_recipe
from rowpick.store import database
from rowpick.store.saved_pages import copy_of
from tests.support.recipes import DETAILS, LIST, WHOLE_SITE
from tests.support.runner import items
from tests.support.site import reply

AS_A_USER = '[http]\nheaders = { Cookie = "session=1" }\n'
WITH_A_KEY = '[http]\nheaders = { X-Key = "{secret:key}" }\n'
API = '[pages.l]\nrows = "$.items[*]"\nnext = "$.next"\nfields = { id = "$.id" }'
UNSAFE = [
    'href="/ads/1/delete"',
    'href="/ads/deleteAd.php?id=2"',
    'href="/index.php?action=remove&id=3"',
    'href="/index.php?route=account/wishlist&remove=4"',
    'href="/anzeige/5/l%C3%B6schen"',
    'href="/annonces/supprimer-annonce/6"',
    'href="/обьявление/7/удалить"',
    'href="/shop?add-to-cart=8"',
    'href="/ads/9" data-method="delete"',
    'href="/ads/10" data-turbo-confirm="Sure?"',
    'href="/ads/11" onclick="return confirm(\'Sure?\')"',
    'href="/ads/12?_wpnonce=abc"',
    'href="/users/sign_out"',
    'href="/wp-login.php?action=logout"',
    'href="/x?13" title="Löschen"',
    'href="/leads-on"',
    'href="/delete/1"',
    'href="/delete-item?id=3"',
    'href="/items/3/cancel-order"',
    'href="/account/cancel-plan"',
    'href="/shop/remove-coupon"',
    'href="/blog/cancel-subscription"',
    'href="/blog/cancel-culture?id=3"',
    'href="/admin/blog/cancel-import"',
    'href="/produtos/3/foto-remover"',
    'href="/comments?status=trash&id=3"',
    'href="/comments/3?status=trash"',
    'href="/comments?action=trash"',
    'href="/comments?status=delete"',
    'href="/wp-login.php?reauth=1"',
    'href="/doku.php?id=start&do=login"',
    'href="/users/sign_in"',
]
SAFE = [
    "/news/catalog-out-now",
    "/catalog-out",
    "/blog-off",
    "/help/how-to-delete-an-ad",
    "/places/rio-del-mar",
    "/deleted-scenes",
    "/search?q=delete",
    "/ads/1/edit",
    "/shop/stain-remover",
    "/2024/02/stain-remover/",
    "/blog/cancel-culture",
    "/2024/02/cancel-culture/",
    "/edit-comments.php?comment_status=trash",
    "/edit.php?post_status=trash&post_type=post",
    "/users?o=last_login",
]


def stored_bytes(runner):
    with database.reading(runner.db) as db:
        pages = db.execute("select id from pages where saved").fetchall()
        return "".join(db.conn.iterdump()).encode() + b"".join(
            copy_of(db, n).body for (n,) in pages
        )


def test_a_logged_in_crawl_leaves_and_counts_links_that_change_something(site, runner):
    links = [*UNSAFE, *(f'href="{path}"' for path in SAFE)]
    site["/"] = "<h1>Mine</h1>" + "".join(f"<a {each}></a>" for each in links)
    site["*"], site["/leads-on"] = "<h1>Page</h1>", reply(status=302, Location="/logout")
    said = runner.run_command(AS_A_USER + WHOLE_SITE).complete.said
    assert sorted(site.paths) == sorted(["/", "/leads-on", *SAFE])
    assert f"Left out: {len(UNSAFE)} links that may change something." in said
    runner.run(WHOLE_SITE)
    assert "/ads/1/delete" in site.paths


def test_a_link_is_judged_by_its_caption_and_its_dress(site, runner):
    left = [
        '<a href="/?welcome=0">Dismiss</a>',
        '<a href="/?a=0" class="welcome-panel-close">Piilota</a>',
        '<a href="/?b=0" role="button">Selvä</a>',
        '<a href="/?c=7" aria-label="Dismiss the panel that welcomes you">Got it</a>',
        '<a href="/?d=7" title="Remove">Go</a>',
        '<a href="/?e=7">×</a>',
        '<a href="/f/7"><i class="fa fa-trash"></i></a>',
        '<a href="/news/cancel-noise">Cancel it</a>',
    ]
    opened = {
        "/blog/cancel-culture": ">Cancel culture",
        "/shop/stain-remover": ">Stain Remover",
        "/mail?folder=trash": '><i class="fa fa-trash"></i> Trash',
        "/?page=1": 'role="button">First',
        "/?in_stock=1": ">In stock",
        "/item/3": 'role="button" class="close-up">View',
        "/story/4": 'aria-label="Cancel culture is over now">Cancel culture is over now',
    }
    site["/"] = "<h1>Mine</h1>" + "".join(
        [*left, *(f'<a href="{path}" {rest}</a>' for path, rest in opened.items())]
    )
    site["*"] = "<h1>Page</h1>"
    runner.run(AS_A_USER + WHOLE_SITE)
    assert sorted(site.paths) == sorted(["/", *opened])


def log_in_by_hand(site, runner, path, done=""):
    runner.write(WHOLE_SITE, top=f'[login]\nurl = "{site.url}{path}"\n{done}')
    save_login(load_recipe(runner.path), [])


@pytest.mark.parametrize("done", ["", 'done = "#me"'])
def test_only_being_sent_to_the_login_page_is_an_expired_login(site, runner, done):
    member = '<a id="me" href="/logout"></a>'
    site["/"] = f'<h1>Home</h1>{member}<a href="/login?a=1"></a><a href="/profile"></a>'
    site["/login"] = '<h1>Log in</h1><input type="password">'
    site["/profile"] = f'<h1>Profile</h1>{member}<input type="password">'
    log_in_by_hand(site, runner, "/login", done)
    assert runner.run().complete["name"] == ["Home", "Profile"]
    site["/profile"] = reply(status=302, Location="/login?a=1")
    got = runner.run()
    assert (got.status, got["name"], "login has expired" in got.said) == (1, ["Home"], True)


def test_a_script_that_serves_every_page_is_not_always_the_login_page(site, runner):
    site["/"], site["/w.php"] = reply(status=302, Location="/w.php?id=home"), "<h1>Home</h1>"
    log_in_by_hand(site, runner, "/w.php?id=home&do=login")
    assert runner.run().complete["name"] == ["Home"]
    site["/"] = reply(status=302, Location="/w.php?id=other&do=login")
    assert "login has expired" in runner.run().said


def home_with_staff(count):
    paths = [*(f"/staff/{n}" for n in range(count)), *(f"/open/{n}" for n in range(5))]
    return "<h1>Home</h1>" + "".join(f'<a href="{path}"></a>' for path in paths)


@pytest.mark.parametrize("count", [12, 200])
def test_a_forbidden_folder_is_no_ban(site, runner, count):
    site["/"] = home_with_staff(count)
    site["*"] = lambda r: reply(status=403) if "staff" in r.path else f"<h1>{r.path}</h1>"
    got = runner.run(WHOLE_SITE, concurrency=1)
    assert got.complete["name"] == ["Home", *(f"/open/{n}" for n in range(5))]
    assert (len(site.paths) < 40, "left alone" in got.said) == (True, count == 200)


def test_a_ban_that_begins_at_a_new_folder_is_one(site, runner):
    answers = iter([home_with_staff(200)])
    site["*"] = lambda _: next(answers, reply(status=403))
    got = runner.run(WHOLE_SITE)
    assert (got.status, "asked no more" in got.said, len(site.paths) < 30) == (1, True, True)


def test_details_that_are_all_forbidden_are_an_alarm_and_left_alone(site, runner):
    site["/"] = items(*(f'<a href="/item/{n}">{n}</a>' for n in range(200)))
    site["*"] = reply(status=403)
    assert (runner.run(DETAILS).status, len(site.paths) < 45) == (1, True)


@pytest.mark.parametrize("status", [403, 429, 503])
def test_a_host_that_begins_to_refuse_is_left_alone(site, other_site, runner, status):
    site["*"] = lambda r: items(r.path) if int(r.path[1:]) < 5 else reply(status=status)
    other_site["*"] = lambda request: items(request.path)
    starts = f'["{site.url}/{{0..99}}", "{other_site.url}/{{0..39}}"]'
    # With two at once, a good page that answers late would start the count of refusals again.
    got = runner.run_command(LIST, start=starts, retries=0, concurrency=1)
    assert (got.status, len(got.rows), "asked no more" in got.said) == (1, 45, True)
    assert len(site.paths) < 20
    site["*"] = lambda request: items(request.path)
    assert len(runner.run_command(None, "--retry-failed").complete.rows) == 140


def test_a_few_forbidden_links_side_by_side_are_no_ban(site, runner):
    site["/"] = "<h1>Home</h1>" + "".join(f'<a href="/{n}"></a>' for n in range(30))
    site["*"] = lambda r: reply(status=403) if int(r.path[1:]) % 10 < 6 else "<h1>Open</h1>"
    assert len(runner.run(WHOLE_SITE).complete.rows) == 13


@pytest.mark.parametrize("seed", range(5))
def test_a_secret_is_hidden_in_any_spelling(seed):
    rng = random.Random(seed)
    spellings = [
        str,
        lambda text: quote(text, safe=""),
        quote,
        quote_plus,
        lambda text: quote(quote(text, safe=""), safe=""),
        lambda text: "".join(f"%{byte:02x}" for byte in text.encode()),
        lambda text: json.dumps(text)[1:-1].replace("/", "\\/"),
        html.escape,
        lambda text: "".join(f"&#{ord(each)};" for each in text),
    ]
    for _ in range(40):
        secret = "".join(rng.choices("aB7/+= &'\"é€😀%\\-", k=rng.randint(1, 12)))
        for spelt in spellings:
            hidden = Secrets({"k": secret}).hide(f"/?key={spelt(secret)}&p=2")
            assert hidden == "/?key=‹secret:k›&p=2", (secret, spelt(secret))
    assert Secrets({"k": "s3cr3t!"}).hide(base64.b64encode(b"s3cr3t!").decode()) == "‹secret:k›=="


@pytest.mark.parametrize("secret", ["42", "48213", "Ab3/xY9+Qw=="])
def test_a_key_in_a_next_link_is_sent_back_and_stored_nowhere(site, runner, monkeypatch, secret):
    monkeypatch.setenv("ROWPICK_SECRET_KEY", secret)
    first = {"items": [{"id": 1}], "next": f"/2?key={quote(secret)}"}
    site["/"] = reply(json.dumps(first).replace("/", "\\/"), type="application/json")
    site["/2"] = {"items": [{"id": 2}]}
    runner.write(WITH_A_KEY + API)
    log = runner.command("-v", "run", "r.toml", "-o", "out.json").complete
    assert (log["id"], site.paths[1]) == ([1, 2], f"/2?key={quote(secret, safe='')}")
    assert f"GET {site.url}/2?key=‹secret:key›" in log.said
    assert f"key={secret[:3]}".encode() not in stored_bytes(runner) + log.said.encode()
    assert runner.run_command(None, "--offline").complete["id"] == [1, 2]


def test_a_value_that_merely_holds_a_secrets_digits_is_unchanged(site, runner, monkeypatch):
    monkeypatch.setenv("ROWPICK_SECRET_KEY", "123456")
    ids = [91234567, 0.123456, 123456.5, -123456, "A123456"]
    site["/"] = {"items": [{"id": each} for each in ids]}
    assert runner.run(WITH_A_KEY + API).complete["id"] == ids
    site["/"] = {"items": [{"id": 123456}]}
    for got in (runner.run_command(), runner.run_command(None, "--offline")):
        assert (got["id"], '"id" is changed in 1 row' in got.said) == (["‹secret:key›"], True)


def test_a_password_that_is_an_everyday_word_changes_no_cell_silently(site, runner, monkeypatch):
    monkeypatch.setenv("ROWPICK_SECRET_KEY", "London")
    site["/"] = items('<a href="/London">London</a>', '<a href="/x">Londonderry</a>')
    site["*"] = lambda request: f"<p>{len(request.path)}</p>"
    got = runner.run(WITH_A_KEY + DETAILS)
    assert (got.status, got["name"], got["stock"]) == (
        1,
        ["‹secret:key›", "Londonderry"],
        ["7", "2"],
    )
    assert "choose another" in got.said


def test_a_password_that_the_recipe_spells_out_anyway_changes_nothing(site, runner, monkeypatch):
    monkeypatch.setenv("ROWPICK_SECRET_KEY", "admin")
    site["/admin/"] = items("admin")
    assert runner.run(WITH_A_KEY + LIST, start="/admin/").complete["name"] == ["admin"]


def test_the_log_has_each_redirect_retry_and_ending(site, runner):
    answers = iter([reply(status=500), items("Ash")])
    site["/"], site["/new"] = reply(status=301, Location="/new"), lambda _: next(answers)
    runner.write(LIST)
    log = runner.command("-v", "run", "r.toml").complete.said
    for words in ("redirects to", "500 from", "again in 0.5 s", "gave 1 row", "Paging ends at"):
        assert words in log


def test_a_fault_of_our_own_is_named_and_keeps_its_traceback(site, runner, monkeypatch, caplog):
    def check(document, *_, **__):
        if document.url.endswith("/a"):
            raise KeyError("t0ps3cr3t")

    monkeypatch.setenv("ROWPICK_SECRET_KEY", "t0ps3cr3t")
    monkeypatch.setattr(page_checks, "check_not_blocked", check)
    site["/"], site["/a"] = '<h1>Home</h1><a href="/a"></a>', "<h1>A</h1>"
    with caplog.at_level(logging.ERROR, "rowpick"):
        got = runner.run(WITH_A_KEY + WHOLE_SITE)
    assert (got.status, "Rowpick itself failed" in got.said) == (1, True)
    assert ("in check" in caplog.text, "t0ps3cr3t" in caplog.text) == (True, False)
