"""Writes down what each page gave.

A page's records, the pages it leads to and its done mark are one transaction. So a run that is
killed at any moment resumes with nothing lost and nothing doubled.
"""

from dataclasses import replace

from sqlite_utils import Database

from rowpick.addresses import host_of
from rowpick.extract.harvest import Harvest, Lead, Record, encode_json
from rowpick.extract.links import Link
from rowpick.recipe.fields import Field
from rowpick.recipe.model import Recipe
from rowpick.recipe.starts import varying_in
from rowpick.store.bounds import Bounds
from rowpick.store.frontier import Frontier
from rowpick.store.pages import FILE_SCOPE, FOLLOWED_SCOPE, TABLE_SCOPE, Page, Way, digest, key_of
from rowpick.store.runs import Run, now
from rowpick.store.saved import Copy, save_copy
from rowpick.target import Target

MAX_SITEMAP_NESTING = 10
_RECORDS_AT_ONCE = 50


class Ledger:
    def __init__(self, db: Database, run: Run, frontier: Frontier) -> None:
        self._db, self._sql = db, db.conn.execute
        self._recipe, self._frontier = run.recipe, frontier
        self._bounds = Bounds(db, run)
        self._needs_link_texts = any(
            field.info == "link_text"
            for page in run.recipe.pages.values()
            for field in page.fields.values()
        )
        self._telling = {name: _telling(run.recipe, name) for name in run.recipe.pages}
        query = "select total(row_count) from pages where run = ? and rank is not null"
        self.rows = int(self._sql(query, [run.id]).fetchone()[0])
        """Before any followed list has made the table longer, or a key shorter."""

    def fail(self, page: Page, problem: str, status: int | None, cause: str | None) -> None:
        with self._db.atomic():
            columns = {"problem": problem, "status": status, "cause": cause, "fetched": now()}
            self._frontier.close(page, "failed", **columns)

    def pass_over(self, page: Page, **columns: object) -> None:
        """It is done, and has no rows."""
        with self._db.atomic():
            self._frontier.close(page, "done", fetched=now(), **columns)

    def is_redirected_away(self, page: Page, url: str) -> bool:
        """Closes a linked page whose redirect leads off the site, or to a page of the run."""
        if page.reached_by != "link":
            return False
        if not self._bounds.admits(url):
            self.pass_over(page, problem="A link redirects out of the site.", is_counted=False)
            return True
        if (twin := self._twin(page, url)) is None:
            return False
        with self._db.atomic():
            self._merge(page, twin)
        return True

    def complete(
        self, page: Page, harvest: Harvest, copy: Copy, *, is_public: bool, has_step: bool = False
    ) -> Page | None:
        """With `has_step`, returns the page for that step, which the caller has to take."""
        page.depth, page.is_guarded = self._frontier.depth_of(page), page.is_guarded or is_public
        with self._db.atomic():
            columns: dict[str, object] = {
                "final_url": harvest.url,
                "fetched": copy.fetched.isoformat(timespec="seconds"),
                "saved": save_copy(self._db, copy),
                "content_type": copy.content_type,
                "etag": copy.etag,
                "last_modified": copy.last_modified,
                "fingerprint": harvest.fingerprint,
                "is_counted": not harvest.is_sitemap,
            }
            if twin := self._twin_already_read(page, harvest):
                self._merge(page, twin)
                return None
            if self._repeats_its_chain(page, harvest):
                self._frontier.close(
                    page, "done", paging_end="it repeats an earlier page", **columns
                )
                return None
            self._claim_final_address(page, harvest.url)
            self._add_records(page, harvest)
            step = self._add_step(page) if has_step else None
            columns |= {"next_page": step.id} if step else self._add_next(page, harvest)
            columns |= {"problem": harvest.note, "row_count": len(harvest.records)}
            columns |= self._add_links(page, harvest)
            if harvest.extra_columns:
                columns["extra_columns"] = encode_json(harvest.extra_columns)
            self._frontier.close(page, "done", **columns)
        return step

    def _merge(self, page: Page, twin: int) -> None:
        self._frontier.close(page, "same", same_as=twin)
        self._frontier.bring_closer(twin, page.depth)
        self._sql("update pages set rank = min(rank, ?) where id = ?", [page.place, twin])

    def _twin(self, page: Page, url: str) -> int | None:
        """The run's other page at the address that this one was redirected to."""
        if page.scope != TABLE_SCOPE or url == page.target.url or page.reached_by == "step":
            return None
        found = self._frontier.find(self._key(page, Target(url), page.reached_by), TABLE_SCOPE)
        query = "select state, same_as from pages where id = ?"
        while found is not None and found != page.id:
            state, same_as = self._sql(query, [found]).fetchone()
            if state != "same":
                return found if state in ("waiting", "done") else None
            found = same_as
        return None

    def _twin_already_read(self, page: Page, harvest: Harvest) -> int | None:
        """Searches often redirect to one address with other rows each time, so rows decide."""
        if (twin := self._twin(page, harvest.url)) is None:
            return None
        query = "select state, page_type, fingerprint from pages where id = ?"
        state, page_type, fingerprint = self._sql(query, [twin]).fetchone()
        if page.reached_by == "link":
            return twin
        is_alike = state == "waiting" or fingerprint == harvest.fingerprint
        return twin if page_type == page.page_type and is_alike else None

    def _repeats_its_chain(self, page: Page, harvest: Harvest) -> bool:
        query = (
            "select 1 from pages where chain = ?1 and fingerprint = ?2 "
            "union all select 1 from pages where id = ?1 and fingerprint = ?2"
        )
        return bool(page.chain and self._sql(query, [page.chain, harvest.fingerprint]).fetchone())

    def _claim_final_address(self, page: Page, url: str) -> None:
        """So that a link to where it was redirected is not read again."""
        if page.scope != TABLE_SCOPE or url == page.target.url:
            return
        if page.reached_by == "start":
            self._bounds.allow(url)
        key = self._key(page, Target(url), page.reached_by)
        if self._frontier.find(key, TABLE_SCOPE) is None:
            alias = replace(page, id=0, key=key, target=Target(url), reached_by="link", chain=None)
            self._frontier.add(alias, page, "same")
            self._sql("update pages set same_as = ? where id = ?", [page.id, alias.id])

    def _add_records(self, page: Page, harvest: Harvest) -> None:
        # The table's own pages are put in order at the end, so each stands alone.
        chain, hop = (page.id, 0) if page.scope == TABLE_SCOPE else (page.first_of_chain, page.hop)
        fields = list(self._recipe.pages[page.page_type].leading_fields.values())
        records = [
            (chain, hop, position, page.id, record.cells, self._add_leads(page, record, fields))
            for position, record in enumerate(harvest.records)
        ]
        # `executemany` would hand Python's lock to the other threads, and wait, for every row.
        for first in range(0, len(records), _RECORDS_AT_ONCE):
            some = records[first : first + _RECORDS_AT_ONCE]
            places = ", ".join(["(?, ?, ?, ?, ?, ?)"] * len(some))
            self._sql(f"insert into records values {places}", [v for each in some for v in each])
        if harvest.flaws:
            flaws = (
                (page.id, n, name, f.text, f.problem, f.is_alarm) for n, name, f in harvest.flaws
            )
            self._db.conn.executemany("insert into unconverted values (?, ?, ?, ?, ?, ?)", flaws)
        if page.scope == TABLE_SCOPE:
            self.rows += len(records)

    def _add_leads(self, page: Page, record: Record, fields: list[Field]) -> str | None:
        if not fields:
            return None
        row = digest(record.cells) if self._recipe.crawl.only_changed else None
        return encode_json(
            [
                [lead and self._add_lead(page, lead, field, row) for lead in leads]
                for field, leads in zip(fields, record.leads, strict=True)
            ]
        )

    def _add_lead(self, page: Page, lead: Lead, field: Field, row: str | None) -> int:
        target, page_type = Target(lead.url), field.follow or page.page_type
        telling = {**page.inputs, "link_text": lead.words} if field.follow else {}
        key = key_of(target, {k: v for k, v in telling.items() if k in self._telling[page_type]})
        scope = FOLLOWED_SCOPE if field.follow else FILE_SCOPE
        depth = page.depth + bool(field.follow)
        if known := self._frontier.find(key, scope, page_type):
            self._frontier.bring_closer(known, depth)
            return known
        new = self._child(
            page, key, scope, page_type, target, "follow" if field.follow else "download"
        )
        new.depth, new.words, new.lead = depth, lead.words, row
        return self._frontier.add(new, page)

    def _add_step(self, page: Page) -> Page:
        key = f"{page.key.partition(' step ')[0]} step {page.hop + 1}"
        step = self._onward(page, key, page.target, "step")
        self._frontier.add(step, page)
        return step

    def _add_next(self, page: Page, harvest: Harvest) -> dict[str, object]:
        """Queue the next page, or say why there is none."""
        if harvest.next is None:
            return {"paging_end": harvest.paging_end}
        new = self._onward(page, self._key(page, harvest.next, "next"), harvest.next, "next")
        if known := self._frontier.find(new.key, new.scope, page.page_type):
            self._frontier.bring_closer(known, page.depth)
            return {"next_page": known, "paging_end": "its next page is already part of the run"}
        return {"next_page": self._frontier.add(new, page)}

    def _add_links(self, page: Page, harvest: Harvest) -> dict[str, object]:
        links: list[tuple[int, int, str | None]] = []
        for link in harvest.links:
            if self._bounds.admits(link.url) and (number := self._add_link(page, link)):
                links.append((number, link.count, link.text if self._needs_link_texts else None))
        if harvest.links and not links and (page.reached_by == "start" or harvest.is_sitemap):
            host = host_of(harvest.links[0].url)
            return {
                "problem": f'Its links lead to other hosts, such as {host}; "hosts" admits them.'
            }
        return {"links": encode_json(links)} if links else {}

    def _add_link(self, page: Page, link: Link) -> int | None:
        is_sitemap = link.page_type is None
        depth = page.depth + (not is_sitemap)
        if known := self._frontier.find(link.key, TABLE_SCOPE):
            self._frontier.bring_closer(known, depth)
        elif is_sitemap and page.hop >= MAX_SITEMAP_NESTING:
            return None
        else:
            way: Way = "sitemap" if is_sitemap else "link"
            page_type = link.page_type or page.page_type
            new = self._child(page, link.key, TABLE_SCOPE, page_type, Target(link.url), way)
            new.depth, new.words, new.hop = depth, link.text, (page.hop + 1) * is_sitemap
            # A further sitemap waits for the pages of this one, in case a limit ends the run.
            new.level = self._frontier.level_at(page.depth + 1) + 0.5 * is_sitemap
            known = self._frontier.add(new, page)
        self._frontier.count_links(known, link.count)
        return known

    def _key(self, page: Page, target: Target, way: Way) -> str:
        """A search's next pages are its own, even where their addresses are another search's."""
        return key_of(target, {} if way in ("link", "sitemap") else page.inputs)

    def _onward(self, page: Page, key: str, target: Target, way: Way) -> Page:
        # Each followed chain must be whole for its own row, even where two chains share pages.
        scope = TABLE_SCOPE if page.scope == TABLE_SCOPE else page.first_of_chain
        new = self._child(page, key, scope, page.page_type, target, way)
        new.chain, new.hop, new.words, new.lead = (
            page.first_of_chain,
            page.hop + 1,
            page.words,
            page.lead,
        )
        return new

    def _child(
        self, parent: Page, key: str, scope: int, page_type: str, target: Target, way: Way
    ) -> Page:
        return Page(
            *(key, scope, page_type, target, way, parent.inputs),
            depth=parent.depth,
            place=parent.place,
            level=parent.level,
            is_guarded=parent.is_guarded,
        )


def _telling(recipe: Recipe, page_type: str) -> set[str]:
    """The inputs, and `link_text`, that make a followed page give other rows."""
    joined = list(recipe.joined_pages(page_type))
    fields = [field for name in joined for field in recipe.pages[name].fields.values()]
    named = {field.input or field.info or "" for field in fields}
    return {*varying_in(recipe, joined), *named}
