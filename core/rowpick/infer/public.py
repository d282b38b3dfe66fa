"""The names that `rowpick.infer` offers to the rest of the code."""

# ruff: noqa: F401
# mypy: implicit-reexport
from rowpick.infer.choices.groups import ChoiceGroup, choice_groups, group_at
from rowpick.infer.choices.hidden_rows import groups_with_more, variant_groups
from rowpick.infer.choices.steps import applying_step, each_step, for_every_pane, name_of, opened_by
from rowpick.infer.details.articles import Article
from rowpick.infer.details.fact_blocks import FactBlock, is_block_of_facts
from rowpick.infer.details.from_clicks import (
    article_at,
    facts_at,
    facts_in_place_of_rows,
    taken_pair_at,
    value_meant_by,
    with_article,
    with_facts,
    with_pairs_moved,
)
from rowpick.infer.details.proposal import Relatives, propose_item
from rowpick.infer.draft import Draft, infer_page
from rowpick.infer.fields.from_clicks import Clicks, Layout
from rowpick.infer.fields.metadata import propose_details
from rowpick.infer.fields.own_address import own_address_column
from rowpick.infer.fields.readings import shows_the_same
from rowpick.infer.fields.series import leaves_some_out
from rowpick.infer.fields.types import suggest_key, suggest_type, typed, with_suggested_types
from rowpick.infer.fields.value_options import TAKE_LABELS, ValueOption, value_options
from rowpick.infer.lists.frames import content_frames, list_points
from rowpick.infer.lists.headings import group_headings
from rowpick.infer.lists.row_nouns import noun_of_rows
from rowpick.infer.lists.tables import count_tables
from rowpick.infer.page.class_names import stable_classes
from rowpick.infer.page.click_targets import subject_of
from rowpick.infer.pagination.buttons import is_more_button, is_next_link
from rowpick.infer.pagination.likely_controls import (
    Control,
    Sign,
    is_off,
    likely_controls,
    number_on,
)
from rowpick.infer.pagination.next_page import (
    find_more_button,
    find_next,
    find_next_button,
    next_from_click,
    selector_for_control,
)
from rowpick.infer.pagination.numbered_pagers import Pager, next_block_selector
from rowpick.infer.pagination.side_lists import turns_another_list
from rowpick.infer.pagination.totals import find_total
from rowpick.infer.pagination.tried_controls import lasting_selector
from rowpick.infer.proposals import propose_lists
from rowpick.infer.redesigns.item_pairing import Item, paired_rows
from rowpick.infer.redesigns.old_values import (
    blocks_labelled,
    fields_finding,
    fields_like,
    is_crossed_out,
    places_of,
    stands_as_before,
)
from rowpick.infer.redesigns.rebuilt_rows import rebuilt_rows
from rowpick.infer.redesigns.relearning import relearn_field, relearn_rows
from rowpick.infer.redesigns.same_items import Examples, same_items
from rowpick.infer.redesigns.similar_items import similar_items
from rowpick.infer.second_page.check import Choice, choices_of, for_both_pages
from rowpick.infer.selectors.notation import as_css, as_xpath
from rowpick.infer.selectors.single_values import only_selector, rank_on_page
from rowpick.infer.words.nouns import plural, singular
