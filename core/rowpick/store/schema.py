"""The database's tables. The format version is the number of migrations that have been applied."""

_FIRST = (
    """create table runs (
        id integer primary key autoincrement,
        recipe text not null,       -- as JSON
        starts text not null,       -- equal for runs of the same start addresses
        started text not null,
        finished text,              -- null while it runs, and after it was interrupted
        is_offline integer not null default 0,
        columns text,               -- JSON: the names of the values in rows.cells
        row_count integer,
        profile text,               -- JSON: what later runs are compared with
        is_healthy integer not null default 0,
        has_records integer not null default 1,
        has_pages integer not null default 1
    )""",
    """create table pages (
        id integer primary key,
        run integer not null references runs,
        key text not null,          -- equal for the spellings of one request
        scope integer not null,     -- a request is made once in each scope
        page_type text not null,
        url text not null,
        post text,                  -- JSON: the body of a POST
        inputs text,                -- JSON
        host text not null,
        reached_by text not null,   -- start, next, step, link, sitemap, follow or download
        parent integer references pages,
        chain integer references pages,  -- where its chain of next pages began; null if here
        hop integer not null,       -- next pages since then
        depth integer not null,
        place integer not null,     -- the number of the start address that led here
        level real not null,        -- the lowest is read first
        rank integer,               -- where its rows stand in the table; null if it is followed
        is_guarded integer not null,  -- a public page led here, so it may not be a private one
        words text,                 -- the text of the link to it, or the name for its file
        lead text,                  -- a digest of the row that led here
        inbound integer not null default 0,
        state text not null,        -- waiting, done, failed, beyond (a limit) or same (as another)
        same_as integer references pages,
        is_counted integer not null default 1,  -- towards max_pages
        fetched text,
        status integer,             -- of a page that failed
        cause text,                 -- likewise
        problem text,               -- why it failed, or a note on a page that did not
        final_url text,
        row_count integer,
        extra_columns text,         -- JSON
        fingerprint text,
        next_page integer references pages,
        paging_end text,            -- why its chain goes no further
        links text,                 -- JSON: [page, how often, text] for each
        file text,                  -- of a download
        saved integer references saved_pages,
        content_type text,
        etag text,
        last_modified text
    )""",
    "create unique index pages_by_key on pages (run, key, scope, page_type)",
    "create index pages_waiting on pages (run, host, level, place) where state = 'waiting'",
    "create index pages_in_order on pages (run, rank) where rank is not null",
    "create index pages_in_chains on pages (chain, fingerprint) where chain is not null",
    "create index pages_with_problems on pages (run) where problem is not null",
    "create index pages_with_extra_columns on pages (run) where extra_columns is not null",
    """create table saved_pages (
        id integer primary key,
        digest blob not null unique,
        content blob not null       -- compressed with Zstandard
    )""",
    """create table records (       -- what each page gave, until a later run has finished
        chain integer not null references pages,
        hop integer not null,
        position integer not null,
        page integer not null references pages,
        cells text not null,        -- JSON: a value for each column of the page
        leads text,                 -- JSON: the pages of each followed or downloaded field
        primary key (chain, hop, position)
    ) without rowid""",
    """create table rows (          -- the table of each finished run
        run integer not null references runs,
        position integer not null,
        page integer not null references pages,
        record integer not null,    -- its place on that page
        cells text not null,        -- JSON: a value for each of runs.columns
        followed text,              -- JSON: [page, record] for each followed page
        unknown text,               -- JSON: the columns whose page could not be read
        primary key (run, position)
    ) without rowid""",
    """create table unconverted (   -- the text of each cell that is no clear number or date
        page integer not null references pages,
        record integer not null,
        name text not null,
        text text not null,
        problem text not null,
        is_alarm integer not null
    )""",
    "create index unconverted_by_page on unconverted (page)",
    """create table findings (      -- the alarms and notes on a finished run as a whole
        run integer not null references runs,
        is_alarm integer not null,
        is_change integer not null, -- from the last healthy run, which the user may accept
        message text not null,
        url text
    )""",
)
# From here on a page's state may also be unsafe (a link that would change something), missed (a
# guess at a next page), or stray (in a chain that no longer leads to it).
_EVIDENCE = (
    "alter table runs add column is_accepted integer not null default 0",
    # An accepted change is a finding that was turned from an alarm into a note.
    """update runs set is_accepted = 1 where id in
        (select run from findings where not is_alarm and message like '% since the run of %')""",
    # JSON: a page type, the rows that it gave, and how many the site says that there are.
    "alter table runs add column tally text",
    "update pages set cause = 'transient' where cause = 'passing'",
    "alter table runs add column awaits_export integer not null default 0",
    """create table makes (         -- how pages are built; equal ones are stored once
        id integer primary key,
        digest blob not null unique,
        features blob not null
    )""",
    "alter table pages add column make integer references makes",
    # Equal for pages that call themselves the same.
    "alter table pages add column label integer",
    # How many pages in a row, just before it in its chain, brought nothing new.
    "alter table pages add column barren integer not null default 0",
    # What the page says of its list's length, and of the rows that come before its own.
    "alter table pages add column stated_total integer",
    "alter table pages add column rows_before integer",
    # The next page that its Link header named.
    "alter table pages add column next_link text",
    # What tells each of its rows from those of other pages.
    "alter table pages add column row_marks blob",
    """create table withheld (      -- records that are kept out of the table, and why
        chain integer not null references pages,
        hop integer not null,
        position integer not null,
        page integer not null references pages,
        cells text not null,
        leads text,
        run integer not null references runs,
        reason text not null
    )""",
    "create index withheld_by_run on withheld (run, page)",
    # "cut" for a list that ends too early, "unpaged" for one whose next pages were not asked for.
    "alter table findings add column kind text",
    "alter table findings add column page integer references pages",
    """create table approvals (     -- what the user has said is right after all
        page_type text not null,
        make integer references makes,  -- pages that are built like this
        key text                        -- or a chain that ends at this request
    )""",
)
# A row that fails the recipe's "where" is no part of the table. It has a position below 0 in `rows`
# for as long as its run has pages, since a site's changes are told from all that it gave.
# Add to the end, and change none.
MIGRATIONS = (_FIRST, _EVIDENCE)
