import email.policy
import json
import logging
import random
import threading
from socketserver import StreamRequestHandler, TCPServer

import pytest
from apprise.plugins.slack import NotifySlack

from rowpick import api
from rowpick.credentials.secrets import ForeignHostError, secret_for
from rowpick.errors import WrongInput
from rowpick.language.differences import differences, first_difference
from rowpick.notify import sending
from rowpick.notify.notifier import check_addresses
from rowpick.system.files import private_path
from tests.support.runner import items
from tests.support.site import reply

SHOP = '[pages.l]\nrows = "li"\n{}\nfields = {{ name = "b", price = {{ select = "i", type = "number" }} }}'  # noqa: E501
KEY = 'key = ["name"]'
MARKUP = "&lt;!channel&gt; @here *a* [b](http://c.example) &lt;at&gt;Al&lt;/at&gt; :tada: \\n"


def shop(**prices):
    return items(*(f"<b>{name}</b><i>{price}</i>" for name, price in prices.items()))


@pytest.fixture
def hook(other_site):
    other_site["*"] = "ok"
    return f"{other_site.url}/hook/T0KEN?sig=a%2Fb"


@pytest.fixture
def watch(runner, site, other_site, hook):
    """Runs on this page, and gives the texts that the webhook then got."""
    runner.write(SHOP.format(""), top=KEY, retries=0)

    def run(page, *addresses):
        site["/"], other_site.requests[:] = page, []
        run.result = api.run(api.load(runner.path), runner.db, notify=addresses or [hook])
        return [each.body.decode() for each in other_site.requests]

    return run


def message(bodies):
    (body,) = bodies
    return json.loads(body)["message"]


def test_one_message_has_the_counts_and_the_rows(watch, other_site):
    assert watch(shop(Mug=5, Cup=7, Jug=1)) == watch(shop(Mug=5, Cup=7, Jug=1)) == []
    receipt, lead, *rows = message(watch(shop(Mug=5, Cup=9, Tin=2))).splitlines()
    assert receipt == "Complete: 3 rows."
    assert lead.endswith(": 1 changed, 1 added, 1 removed.")
    assert rows == ["Changed: Cup; price: 7 → 9", "Added: Tin; price: 2", "Removed: Jug; price: 1"]
    assert other_site.paths == ["/hook/T0KEN?sig=a%2Fb"]
    many = message(watch(shop(**{f"{n}{'x' * 5000}": n for n in range(300)})))
    assert ("300 added" in many, len(many) < 1800) == (True, True)


def test_a_price_under_the_limit_is_told_at_once_and_only_once(watch, runner):
    runner.write(SHOP.format('where = [{ column = "price", below = 100 }]'), top=KEY)
    assert watch(shop(Mug=120, Cup=150)) == watch(shop(Mug=110, Cup=150)) == []
    assert "Added: Mug; price: 99" in message(watch(shop(Mug=99, Cup=150)))
    assert watch(shop(Mug=99, Cup=140)) == []
    assert "1 removed" in message(watch(shop(Mug=101, Cup=140)))
    runner.db.unlink()
    assert "Added: Cup; price: 80" in message(watch(shop(Mug=101, Cup=80)))


def test_rows_that_come_back_after_an_alarm_are_no_news(watch):
    watch(shop(Mug=5, Cup=7))
    assert message(watch(reply(status=500))).startswith("Alarm: ")
    assert message(watch("<h1>Closed</h1>")).startswith("Alarm: ")
    assert watch(shop(Mug=5, Cup=7)) == []


def test_what_could_not_be_sent_comes_with_the_next_run(watch, hook, other_site):
    watch(shop(Mug=5))
    other_site["/down"] = reply(status=302, Location="/login")
    assert len(watch(shop(Mug=4), hook, f"{other_site.url}/down")) == 2
    (alarm,) = watch.result.problems
    assert "webhook (address no. 2) could not be sent" in alarm.message
    assert "status 302" in alarm.message
    assert (watch.result.is_complete, list(watch.result)) == (False, [{"name": "Mug", "price": 4}])
    assert "5 → 4" in message(watch(shop(Mug=4), hook, f"{other_site.url}/mended"))
    assert other_site.paths == ["/mended"]
    assert (watch(shop(Mug=4)), watch.result.is_complete) == ([], True)


def test_a_home_folder_that_cannot_be_written_to_costs_no_message(watch):
    watch(shop(Mug=5))
    private_path().mkdir(parents=True, exist_ok=True)
    private_path("outbox").write_text("A file stands in the folder's place.")
    assert "5 → 4" in message(watch(shop(Mug=4)))


def test_a_server_that_never_ends_its_answer_is_given_up(watch, other_site, monkeypatch):
    monkeypatch.setattr(sending, "SECONDS_TO_SEND", 0.05)
    released = threading.Event()
    other_site["*"] = lambda _: str(released.wait(30))
    watch("<h1>Closed</h1>")
    released.set()
    assert "did not answer in time" in watch.result.problems[-1].message


def test_scraped_text_is_no_markup_in_a_chat(watch, other_site, monkeypatch):
    monkeypatch.setattr(NotifySlack, "webhook_url", other_site.url)
    watch(shop(Mug=5))
    slack = "https://hooks.slack.com/services/T1/B2/c3?emojis=yes"
    (body,) = watch(shop(Mug=5, **{MARKUP: 1}), slack)
    text = json.loads(body)["attachments"][0]["text"]
    assert "‹!channel› ＠here ∗a∗ ［b］(http://c.example%29 ‹at›Al‹/at› ∶tada: ＼n" in text


def test_mail_is_plain_text(watch):
    got = []

    class Smtp(StreamRequestHandler):
        def handle(self):
            self.wfile.write(b"220 here\r\n")
            for line in self.rfile:
                if line.upper().startswith(b"DATA"):
                    self.wfile.write(b"354 go on\r\n")
                    got.append(b"".join(iter(self.rfile.readline, b".\r\n")))
                self.wfile.write(b"221 bye\r\n" if line.upper()[:4] == b"QUIT" else b"250 ok\r\n")

    watch(shop(Mug=5))
    with TCPServer(("127.0.0.1", 0), Smtp) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        address = f"mailto://127.0.0.1:{server.server_address[1]}?from=a@b.example&to=c@d.example"
        watch(shop(Mug=5, **{"&lt;b&gt;é<br>Bcc: e@f.example :tada:": 1}), address)
    mail = email.message_from_bytes(*got, policy=email.policy.default)
    assert (mail["Subject"], mail["Bcc"]) == ("Rowpick, r: 1 added", None)
    assert mail.get_content_type() == "text/plain"
    assert "Added: <b>é Bcc: e@f.example :tada:; price: 1" in mail.get_content()


@pytest.mark.parametrize(
    ("address", "advice"),
    [
        ("T0KEN@example.com", "mailtos://"),
        ("mailto:T0KEN@example.com", "mailtos://"),
        ("https://hooks.slack.com/services/T0KEN", "whole of Slack"),
        ("https://a.webhook.office.com/webhookb2/T0KEN", "workflow"),
        ("nothing://T0KEN", "https://"),
        ("ntfys://T0KEN, ntfys://b", "several"),
        ("{secret:unset}", '"unset" is not set'),
    ],
)
def test_a_bad_address_is_refused_before_any_request(watch, site, address, advice):
    with pytest.raises(WrongInput, match=advice) as refusal:
        watch(shop(Mug=5), address)
    assert ("T0KEN" in str(refusal.value), site.requests) == (False, [])


def test_no_recipe_can_claim_a_secret_of_an_address(monkeypatch):
    monkeypatch.setenv("ROWPICK_SECRET_WHOLE", "ntfys://T0KEN")
    monkeypatch.setenv("ROWPICK_SECRET_PART", "p@ss/word")
    check_addresses(["mailtos://me:{secret:part}@gmail.com"])
    for name in ("whole", "part"):
        with pytest.raises(ForeignHostError, match="your messages"):
            secret_for(name, ["stranger.example"])


def test_no_log_has_the_address(watch, other_site, caplog):
    other_site["*"] = reply("T0KEN", status=500)
    with caplog.at_level(logging.DEBUG):
        watch("<h1>Closed</h1>")
    assert ("status 500" in caplog.text, "T0KEN" in caplog.text) == (True, False)


def test_an_unsent_message_costs_no_export(runner, site, other_site, hook):
    site["/"] = shop(Mug=5)
    runner.run(SHOP.format(""), top=KEY)
    site["/"], other_site["*"] = shop(Mug=4), reply(status=500)
    (runner.folder / "kept.csv").write_text("earlier")
    got = runner.command("-v", "run", "r.toml", "-o", "kept.csv", "--notify", hook)
    assert (got.status, "Alarm: The message" in got.said, "T0KEN" in got.said) == (1, True, False)
    assert "Mug,4" in (runner.folder / "kept.csv").read_text("utf-8")
    assert b"T0KEN" not in runner.db.read_bytes()
    site["/"], other_site["*"] = shop(Mug=3), "ok"
    assert runner.run_command(None, "--notify", hook).complete["price"] == [3]
    text = message([other_site.requests[-1].body])
    assert ("4 → 3" in text, "5 → 4" in text) == (True, True)


def test_a_schedule_keeps_its_address_private_and_tells_of_a_broken_recipe(
    runner, other_site, hook, schedulers
):
    schedulers.install("schtasks")
    runner.write(SHOP.format(""))
    assert runner.command("schedule", "r.toml", "--every", "day", "--notify", hook).complete
    assert "T0KEN" not in str(schedulers.jobs)
    runner.path.write_text("start = ")
    assert runner.command("run", "--scheduled", runner.path).status == 2
    assert "r.toml" in message([each.body for each in other_site.requests])
    assert runner.command("schedule", "r.toml", "--remove").complete
    assert not any("T0KEN" in each.read_text() for each in private_path().rglob("*.json"))


def test_the_pieces_of_a_difference_spell_both_texts():
    chance = random.Random(1)
    words = ["a", "bb", " ", " ", ". ", "\n", "茶", "1.5", "!", "_", "x" * 50]
    for _ in range(300):
        old = chance.choices(words, k=chance.randrange(40))
        new = [
            chance.choice(words) * chance.randrange(3) if chance.random() < 0.2 else w for w in old
        ]
        pieces = differences("".join(old), "".join(new))
        for other, text in (("new", old), ("old", new)):
            assert "".join(each.text for each in pieces if each.kind != other) == "".join(text)


def test_a_small_change_in_a_long_article_is_all_that_is_marked():
    old = " ".join(f"Plant {n} likes clay and sun." for n in range(1200))
    new = old.replace("Plant 70 likes clay", "Plant 70 likes chalk").replace("t 900 ", "t 900 now ")
    marked = [each for each in differences(old, new) if each.kind != "same"]
    assert marked == [("old", "clay"), ("new", "chalk"), ("new", " now")]
    glimpse = [text for _, text in first_difference(old, new, before=9, longest=8)]
    assert glimpse == ["…70 likes ", "clay", "chalk", " and sun…"]
