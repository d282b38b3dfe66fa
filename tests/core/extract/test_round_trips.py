"""Whatever Babel writes is read back right or refused, and never wrongly."""

from collections import Counter

import pytest

from tests.benchmarks.round_trips import outcomes

LOCALES = """
    en_US en_GB en_IN en_AU en_ZA de de_CH de_AT fr fr_CA es es_MX pt_BR pt_PT it nl sv nb da fi pl
    cs hu ro el tr ru uk ar_EG ar_MA fa he hi bn mr my th vi id sw zh zh_Hant ja ko
"""


@pytest.mark.parametrize("locale", LOCALES.split())
def test_a_locales_numbers_and_dates(locale):
    results = [
        each
        for each in outcomes(locale, rounds=8)
        if each[0] != "range of days" or each[1] != "refused"
    ]
    assert [details for _, outcome, details in results if outcome == "wrong"] == []
    # Refusing everything would never be wrong either.
    assert Counter(outcome for _, outcome, _ in results)["right"] > 0.8 * len(results)
