"""The path from clicks to a page type, which the window and `recipe new` both take.

1. `page_for_clicks` or `suggest_pages` gives a page type. It reads the served HTML, unless that
   lacks something on screen. `browser_page_if_needed` checks the same after each further click.
2. `choose_source` finds a cheaper source for a page type that would need the browser.
   For a suggested list in a frame, `at_frames_address` is tried first.
3. `finished` adds the encoding, the stated total and the style rules.
4. `checked_on_second_page` chooses again what a list's second page shows wrong.
5. `try_list` scrolls and pages a list that has scripts, and `verdict_on` says what that changes.
6. `with_default_key` makes the rows' own address the recipe's key.
7. `name_for_page_type` calls it after what its rows are.

A click in each row is first tried in a few. `brought_column` reads what it brings there, and
`direct_request` looks for a way to the same values that needs no click.

The "live" page is the one that a browser shows, after its scripts have run.
"""

# ruff: noqa: F401
# mypy: implicit-reexport
from rowpick.building.choices import is_used_by, note_on_choices, said_of, unread_choices, with_each
from rowpick.building.click_trials import (
    BroughtColumn,
    ClickSample,
    ClickTrial,
    brought_column,
    click_selector,
    control_at,
    is_new,
    readings_of,
    shown_by_click,
)
from rowpick.building.conversion import for_live_page, for_served_html
from rowpick.building.default_key import with_default_key
from rowpick.building.direct_requests import direct_request, in_one_list, in_own_record
from rowpick.building.finishing import finished
from rowpick.building.first_page_type import page_for_clicks, suggest_pages, with_list_first
from rowpick.building.framed_lists import (
    at_frames_address,
    framed_page,
    may_be_framed,
    starts_in_frame,
)
from rowpick.building.frames import FrameScope, frame_at, frame_of_rows
from rowpick.building.node_mapping import node_map
from rowpick.building.page_type_names import name_for_page_type, noun_of_page_type
from rowpick.building.paging import paging_for, paging_of, with_paging
from rowpick.building.pins import pins_at
from rowpick.building.second_page import checked_on_second_page, second_page_address
from rowpick.building.served_check import browser_page_if_needed
from rowpick.building.source import ObservedPage, Source, SourceKind
from rowpick.building.source_choice import browser_source, choose_source
from rowpick.building.trial import Trial, try_list
from rowpick.building.trial_verdict import (
    ListToTry,
    Verdict,
    has_scripts,
    is_worth_trying,
    list_to_try,
    verdict_on,
    with_late_columns,
)
from rowpick.building.trying_clicks import try_click, unsafe_button
from rowpick.building.value_search import nodes_showing
from rowpick.building.whole_parts import parts_of_more, with_whole_parts
