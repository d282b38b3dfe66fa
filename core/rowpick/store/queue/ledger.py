"""Writes down what each page gave.

A page's records, the pages it leads to and its done mark are one transaction. So a run that is
killed at any moment resumes with nothing lost and nothing doubled.
"""

import itertools
import json
import logging
from dataclasses import replace

from sqlite_utils import Database

from rowpick.extract.following.link_rules import Link
from rowpick.extract.following.next_page import PagingEnd
from rowpick.extract.harvest import Harvest, Lead, StoredRecord, encode_json
from rowpick.extract.sieve import Sieve
from rowpick.language.wording import counted
from rowpick.recipe.fields import Field
from rowpick.recipe.model import Recipe
from rowpick.recipe.starts import varying_in
from rowpick.store.page_makes import MakeStore
from rowpick.store.pages import FILE_SCOPE, FOLLOWED_SCOPE, TABLE_SCOPE, Page, Way, digest, key_of
from rowpick.store.queue.frontier import Frontier
from rowpick.store.queue.link_scope import LinkScope
from rowpick.store.queue.next_pages import Chains
from rowpick.store.queue.updated_rows import update_rows
from rowpick.store.runs import Run, now
from rowpick.store.saved_pages import Copy, save_copy
from rowpick.store.table.join_query import UNWANTED
from rowpick.web.addresses import host_of, page_key, without_fragment
from rowpick.web.target import Target

_log = logging.getLogger(__name__)

MAX_SITEMAP_NESTING = 10
_RECORDS_AT_ONCE = 50


class Ledger:
    """The ledger closes a run's pages and queues what they lead to, in the caller's transaction."""

    def __init__(self, db: Database, run: Run, frontier: Frontier) -> None:
        self._db, self._sql = db, db.conn.execute
        self._recipe, self._frontier = run.recipe, frontier
        self._started = run.started
        self._bounds, self._makes = LinkScope(db, run), MakeStore(db)
        self._chains = Chains(db, run, frontier, self._makes)
        self._needs_link_texts = bool(run.recipe.columns_with_info("link_text"))
        self._distinctions = {name: _distinctions(run.recipe, name) for name in run.recipe.pages}
        query = "select total(row_count) from pages where run = ? and rank is not null"
        self.rows = int(self._sql(query, [run.id]).fetchone()[0])
        """The rows so far, before any followed list has made the table longer or a key shorter."""
        if run.recipe.conditions:
            query = (
                "select count(*) from pages p cross join records r on r.chain = p.id "
                "where run = ? and rank is not null and leads = ?"
            )
            self.rows -= self._sql(query, [run.id, UNWANTED]).fetchone()[0]
        self.new_clicks: list[tuple[str, Page]] = []
        """The clicks, by name, that the page completed last asks for, and no visit has done."""

    def fail(self, page: Page, problem: str, status: int | None, cause: str | None) -> None:
        _log.warning("%s failed: %s", page.target.url, problem)
        columns = {"problem": problem, "status": status, "cause": cause, "fetched": now()}
        self._frontier.close(page, "failed", **columns)

    def miss(self, guess: Page) -> None:
        """Notes that a guessed page does not exist, as was to be expected."""
        self._frontier.close(guess, "missed")

    def pass_over(self, page: Page, **columns: object) -> None:
        """Closes a page as done, with no rows."""
        self._frontier.close(page, "done", fetched=now(), **columns)

    def is_redirected_away(self, page: Page, url: str) -> bool:
        """Closes a linked page whose redirect leads off the site, or to a page of the run."""
        if page.reached_by != "link":
            return False
        if not self._bounds.admits(url):
            self.pass_over(page, problem="A link redirects out of the site.", is_counted=False)
            return True
        if self._bounds.is_unsafe(url):
            self._frontier.close(page, "unsafe")
            return True
        if (original := self._page_at(page, url)) is None:
            return False
        self._merge(page, original)
        return True

    def complete(
        self, page: Page, harvest: Harvest, copy: Copy, *, is_public: bool, has_step: bool = False
    ) -> Page | None:
        """Stores what a page gave. With `has_step`, it returns the step for the caller to take."""
        page.depth, page.is_guarded = self._frontier.depth_of(page), page.is_guarded or is_public
        self.new_clicks = []
        original = self._original_of(page, harvest)
        is_repeat = self._chains.is_repeat(page, harvest)
        if page.reached_by == "guess" and (original or is_repeat or _lacks_cells(harvest)):
            self.miss(page)
            return None
        columns = self._evidence(harvest, copy)
        if original:
            self._merge(page, original)
            onward = self._chains.past_a_repeat(page) if is_repeat else {}
            self._frontier.update(page, **columns, **onward)
            return None
        self._claim_final_address(page, harvest.url)
        if harvest.choice is not None:
            page.inputs = harvest.choice
            columns["inputs"] = json.dumps(page.inputs) if page.inputs else None
        self._add_records(page, harvest)
        if harvest.updates:
            names = list(self._recipe.pages[page.page_type].fields)
            update_rows(self._db, page, harvest.updates, names)
        # A page that repeats ends its choice, and the next step is another choice's.
        goes_on = has_step and (harvest.choice is not None or not is_repeat)
        step = self._chains.add_step(page) if goes_on else None
        if step is None:
            columns |= self._chains.add_next(page, harvest, is_repeat=is_repeat)
        elif harvest.choice is None:
            columns["next_page"] = step.id
        else:
            end = PagingEnd.REPEATS if is_repeat else harvest.paging_end
            columns |= {"next_page": step.id, "paging_end": end}
        if failure := harvest.failure:
            self._frontier.update(page, **columns)
            self.fail(page, failure.message, failure.status, failure.cause)
            return step
        columns |= {"problem": harvest.note, "row_count": len(harvest.records)}
        columns |= self._add_links(page, harvest)
        if harvest.extra_columns:
            columns["extra_columns"] = encode_json(harvest.extra_columns)
        self._frontier.close(page, "done", **columns)
        _log.debug("%s gave %s", page.target.url, counted(len(harvest.records), "row"))
        return step

    def _evidence(self, harvest: Harvest, copy: Copy) -> dict[str, object]:
        """Gives the columns that the page is judged by when the run ends."""
        total = harvest.total
        return {
            "final_url": harvest.url,
            "fetched": copy.fetched.isoformat(timespec="seconds"),
            "saved": save_copy(self._db, copy),
            "content_type": copy.content_type,
            "etag": copy.etag,
            "last_modified": copy.last_modified,
            "next_link": copy.next_link,
            "fingerprint": harvest.fingerprint,
            "is_counted": not (harvest.is_sitemap or harvest.is_on_the_way),
            "make": harvest.make and self._makes.save(harvest.make),
            "label": harvest.label,
            "row_marks": harvest.row_marks,
            "stated_total": total and total.rows,
            "rows_before": max(total.shown[0] - 1, 0) if total and total.shown else None,
        }

    def _merge(self, page: Page, original: int) -> None:
        self._frontier.close(page, "same", same_as=original)
        self._frontier.bring_closer(original, page.depth)
        self._sql("update pages set rank = min(rank, ?) where id = ?", [page.place, original])

    def _page_at(self, page: Page, url: str) -> int | None:
        """The run's other page at the address that this one was redirected to."""
        if page.scope != TABLE_SCOPE or url == page.target.url or page.reached_by == "step":
            return None
        found = self._frontier.find(page.key_for(Target(url)), TABLE_SCOPE)
        query = "select state, same_as from pages where id = ?"
        while found is not None and found != page.id:
            state, same_as = self._sql(query, [found]).fetchone()
            if state != "same":
                return found if state in ("waiting", "done") else None
            found = same_as
        return None

    def _original_of(self, page: Page, harvest: Harvest) -> int | None:
        """The page that this one repeats. Searches may share a final address, so rows decide."""
        if (original := self._page_at(page, harvest.url)) is None:
            return None
        query = "select state, page_type, fingerprint from pages where id = ?"
        state, page_type, fingerprint = self._sql(query, [original]).fetchone()
        if page.reached_by == "link":
            return original
        is_alike = state == "waiting" or fingerprint == harvest.fingerprint
        return original if page_type == page.page_type and is_alike else None

    def _claim_final_address(self, page: Page, url: str) -> None:
        """Notes where a page was redirected to, so that a link there is not read again."""
        if page.scope != TABLE_SCOPE or url == page.target.url:
            return
        if page.reached_by == "start":
            self._bounds.allow(url)
        key = page.key_for(Target(url))
        if self._frontier.find(key, TABLE_SCOPE) is None:
            alias = replace(page, id=0, key=key, target=Target(url), reached_by="link", chain=None)
            self._frontier.add(alias, page, "same")
            self._sql("update pages set same_as = ? where id = ?", [page.id, alias.id])

    def _add_records(self, page: Page, harvest: Harvest) -> None:
        # The table's own pages are put in order at the end, so each stands alone.
        chain, hop = (page.id, 0) if page.scope == TABLE_SCOPE else (page.first_of_chain, page.hop)
        leading = self._recipe.pages[page.page_type].leading_fields.values()
        fields = [] if page.reached_by == "reveal" else list(leading)
        unwanted, records = self._unwanted(page, harvest), []
        for position, record in enumerate(harvest.records):
            leads = UNWANTED if position in unwanted else self._add_leads(page, record, fields)
            records.append((chain, hop, position, page.id, record.cells, leads))
        # `executemany` would hand Python's lock to the other threads, and wait, for every row.
        for first in range(0, len(records), _RECORDS_AT_ONCE):
            some = records[first : first + _RECORDS_AT_ONCE]
            places = ", ".join(["(?, ?, ?, ?, ?, ?)"] * len(some))
            self._sql(f"insert into records values {places}", list(itertools.chain(*some)))
        for position, name, flaw in harvest.flaws:
            values = page.id, position, name, flaw.text, flaw.problem, flaw.is_alarm
            self._sql("insert into unconverted values (?, ?, ?, ?, ?, ?)", values)
        if page.scope == TABLE_SCOPE:
            self.rows += len(records) - len(unwanted)

    def _unwanted(self, page: Page, harvest: Harvest) -> set[int]:
        """The positions of the records that fail a condition by their own cells."""
        if not self._recipe.conditions or page.reached_by == "reveal":
            return set()
        columns = [*self._recipe.pages[page.page_type].fields, *harvest.extra_columns]
        sieve = Sieve.of_page(self._recipe, page.page_type, columns, self._started)
        records = enumerate(harvest.records if sieve else ())
        return {
            position for position, each in records if sieve.judge(json.loads(each.cells)).failed
        }

    def _add_leads(self, page: Page, record: StoredRecord, fields: list[Field]) -> str | None:
        if not fields:
            return None
        row = digest(record.cells) if self._recipe.crawl.only_changed else None
        pages = []
        for field, leads in zip(fields, record.leads, strict=True):
            pages.append([lead and self._add_lead(page, lead, field, row) for lead in leads])
        return encode_json(pages)

    def _add_lead(self, page: Page, lead: Lead, field: Field, row: str | None) -> int:
        page_type = field.follow or page.page_type
        if lead.click is not None:
            return self._add_click(page, lead, field)
        target = Target(self._address_for(page_type, lead.url))
        facts = {**page.inputs, "link_text": lead.words} if field.follow else {}
        telling = facts.keys() & self._distinctions[page_type]
        key = key_of(target, {name: facts[name] for name in telling})
        scope = FOLLOWED_SCOPE if field.follow else FILE_SCOPE
        depth = page.depth + bool(field.follow)
        if known := self._frontier.find(key, scope, page_type):
            self._frontier.bring_closer(known, depth)
            return known
        new = page.child(key, scope, page_type, target, "follow" if field.follow else "download")
        new.depth, new.words, new.lead = depth, lead.words, row
        return self._frontier.add(new, page)

    def _add_click(self, page: Page, lead: Lead, field: Field) -> int:
        """A click is a page of its own, so that it is done once and can fail alone."""
        assert lead.click is not None
        key = f"{page.key.partition(' step ')[0]} click {lead.click}"
        page_type, target = field.follow or page.page_type, Target(lead.url)
        way: Way = "click" if field.follow else "reveal"
        click = page.child(key, FOLLOWED_SCOPE, page_type, target, way)
        click.words, click.id = lead.words, self._frontier.find(key, FOLLOWED_SCOPE, page_type) or 0
        if not click.id:
            self._frontier.add(click, page)
        elif not self._frontier.take_up_again(click, page):
            return click.id
        self.new_clicks.append((lead.click, click))
        return click.id

    def _add_links(self, page: Page, harvest: Harvest) -> dict[str, object]:
        links: list[tuple[int, int, str | None]] = []
        for link in harvest.links:
            if self._bounds.admits(link.url) and (number := self._add_link(page, link)):
                links.append((number, link.count, link.text if self._needs_link_texts else None))
        if harvest.links and not links and (page.reached_by == "start" or harvest.is_sitemap):
            problem = f"Its links lead to other hosts, such as {host_of(harvest.links[0].url)}"
            return {"problem": f'{problem}; "hosts" admits them.'}
        return {"links": encode_json(links)} if links else {}

    def _add_link(self, page: Page, link: Link) -> int | None:
        is_sitemap = link.page_type is None
        depth, page_type = page.depth + (not is_sitemap), link.page_type or page.page_type
        url = self._address_for(page_type, link.url)
        key = link.key if url == link.url else page_key(url)
        if known := self._frontier.find(key, TABLE_SCOPE):
            self._frontier.bring_closer(known, depth)
        elif link.is_unsafe or self._bounds.is_unsafe(url):
            _log.info("Leaving %s, which would change something", url)
            left = page.child(key, TABLE_SCOPE, page_type, Target(url), "link")
            known = self._frontier.add(left, page, "unsafe")
        elif is_sitemap and page.hop >= MAX_SITEMAP_NESTING:
            return None
        else:
            way: Way = "sitemap" if is_sitemap else "link"
            new = page.child(key, TABLE_SCOPE, page_type, Target(url), way)
            new.depth, new.words, new.hop = depth, link.text, (page.hop + 1) * is_sitemap
            # A further sitemap waits for the pages of this one, in case a limit ends the run.
            new.level = self._frontier.level_at(page.depth + 1) + 0.5 * is_sitemap
            known = self._frontier.add(new, page)
        self._frontier.count_links(known, link.count)
        return known

    def _address_for(self, page_type: str, url: str) -> str:
        """Without a browser, every route of a page is the same page."""
        is_kept = "#" not in url or self._recipe.pages[page_type].uses_browser
        return url if is_kept else without_fragment(url)


def _lacks_cells(harvest: Harvest) -> bool:
    """A guess that finds another kind of page says nothing about the list."""
    is_unmatched = harvest.make and not harvest.make.matched and not harvest.extra_columns
    return harvest.is_empty or bool(harvest.records and is_unmatched)


def _distinctions(recipe: Recipe, page_type: str) -> set[str]:
    """The inputs, and `link_text`, that make a followed page give other rows."""
    joined = list(recipe.joined_pages(page_type))
    fields = [field for name in joined for field in recipe.pages[name].fields.values()]
    named = {field.input or field.info or "" for field in fields}
    return {*varying_in(recipe, joined), *named}
