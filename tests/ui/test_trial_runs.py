import json

from tests.support.runner import items


def open_shop(user, site, tmp_path, last, delay=0):
    def page(request):
        number = int(request.path.partition("=")[2] or 1)
        pager = f'<a href="/?p={last}">{last}</a><a class="next" href="/?p={number + 1}">Next</a>'
        return items(f"Cup {number}", f"Mug {number}", more=pager * (number < last))

    site["/"] = page
    (tmp_path / "r.toml").write_text(
        f'start = "{site.url}/"\ncrawl.delay = {delay}\n'
        '[pages.list]\nrows = "li"\nnext = ".next"\nfields.name = "."'
    )
    user.window.open_recipe(tmp_path / "r.toml")
    user.wait_for(lambda: user.window.toolbar.estimate.text().startswith(f"about {last:,} pages"))


def test_a_trial_is_marked_and_leaves_the_runs_alone(user, site, tmp_path):
    open_shop(user, site, tmp_path, 9)
    user.run()
    user.click("Trial run")
    user.wait_to_read("only a trial")
    assert (user.tables.tabs.tabText(1), len(user.results(4)["name"])) == ("Trial (4)", 4)
    assert user.tables.receipt.lines[0] == "Only a trial: 4 rows from a few pages."
    user.export(tmp_path / "trial.json")
    assert "That was a trial" in user.guidance
    user.click("Close the trial")
    user.results(18)
    user.run()
    assert [each.rows for each in user.state.run.stored.runs] == [18, 18]


def test_export_from_the_preview_after_a_trial_makes_a_whole_run(user, site, tmp_path):
    open_shop(user, site, tmp_path, 9)
    user.click("Trial run")
    user.wait_to_read("only a trial")
    user.click_tab(user.tables.tabs, 0)
    user.export(tmp_path / "all.json")
    assert len(json.loads((tmp_path / "all.json").read_bytes())) == 18


def test_a_very_long_run_asks_first(user, site, tmp_path):
    open_shop(user, site, tmp_path, 24_000)
    with user.answering("Make a Trial") as asked:
        user.click(user.window.toolbar.run)
    assert asked[0].startswith("This run will take about 24,000 pages, 60 minutes.")
    user.wait_to_read("only a trial")


def test_the_time_left_stands_beside_run(user, site, tmp_path):
    open_shop(user, site, tmp_path, 600, delay=1)
    user.click(user.window.toolbar.run)
    user.wait_for(lambda: user.window.toolbar.estimate.text().endswith("minutes left"))
    assert " of about 600 pages" in user.tables.status.text()
