"""A type is chosen for a column only if no information is lost by it."""

import pytest

from rowpick.infer import suggest_type
from rowpick.recipe.fields import Field
from tests.support.examples import by_locale
from tests.support.pages import page_of

# A column's cells stand between semicolons.
NUMBERS = """
    en: £5; £1,299.00; – | €68⁵⁰; €9⁹⁹ | €68 50; €9 99 | $1.2M; $950K | 12%; -3.5% | 12; 1,234; n/a
    en: From £12.50; From £9 | $5/mo; $9/mo | $(1,234); $5,000 | Rp 15.000; Rp 7.500 | 1,234¹; 987
    en: 11,345[2]; 9,120 | 4.5; 4.0; 5 | 500 CHF; 20 CHF | 1999; 2024 | 1,200,000,000; 1,400,000,000
    de: 34,50 € *; 9,00 € | 1.299 €; 12 € | 50,- €; 7,50 € | 1,2 Mio. €; 950 Tsd. €
    fr: 12€99; 5€ | 45 k€; 1,2 M€
"""
DATES = """
    en: 3 May 2024; 14 June 2024 | Posted on 3 May 2024; Posted on 4 May 2024
    en: 3 days ago; 5 days ago
    en: Fri, 3 May 2024; Sat, 4 May 2024 | 3 May 2024 at 7.30pm; 4 May 2024 | May 2024; June 2024
    en: 2024-05-03T10:00:00+02:00; 2024-05-04T10:00:00Z
    en: May 3, 2024 10:00 EDT; Jan 3, 2024 9:00 EST
    de: 3.5.2024, 19 Uhr; 14.5.2024, 20.30 Uhr | 3.5.24; 14.5.24
    ja: 2024年5月3日(金); 2024年5月4日(土)
"""
TEXTS = """
    en: SR-1834A; SR-2210B | SR-1834; SR-2210 | SR 1834; SR 2210 | ID 12; ID 13 | TOP 10; TOP 20
    en: 12E3; 14E5 | 4K; 8K | 007; 123 | 020 7946 0018; 020 7946 0019 | +44 123 456; +44 123 457
    en: 4155551234; 2125559876 | 1415555123; 1212555987 | 612 345 678; 699 111 222 | 1.9; 1.10; 1.11
    en: 12345678901234567; 5 | 0.12345678901234567891; 0.5 | 192.168.100.200; 172.116.254.101
    en: £5; $7 | £5; 7 | 5%; 7 | £5/month; £50/year | From £5; £7 | £5; £7+ | 5 kg; 300 g | £1; 50p
    en: £5–£9; £7 | 2 for £5; 3 for £6 | £5; £6; £7; Free | <5; 12 | (£5); (£7) | 16 ft; 20 ft
    en: 68⁵⁰; 9⁹⁹ | 2¹⁰; 2¹² | 1.299 €; 2.499 € | 85 m²; 120 m² | 4.5 out of 5; 9.1 out of 10
    en: 3 May 2024, 7–9pm; 4 May 2024, 6–8pm | 3–5 May 2024; 9 May 2024 | 2 hours ago; 3 days ago
    en: 3 May 2024 by Ann; 4 May 2024 by Ben | 3 May 2024; 4 May 2024 (cancelled) | 1.2.10; 1.13.11
    en: 3 May 2024; 4 May 2024; 5 May 2024; To be announced | 2010-11; 2011-12
    en: 3 May 2024, morning; 4 May 2024, evening | 3 May 2024 · 5 min; 4 May 2024 · 5 min
    en: 3 months ago; 2 years ago
"""


def suggested(cells, locale):
    document = page_of(f'<html lang="{locale}">')
    field = suggest_type("value", Field(select="."), cells.split("; "), document)
    return field.type if field else "text"


@pytest.mark.parametrize(
    ("cells", "locale", "kind"),
    [
        (*example, kind)
        for kind, table in {"number": NUMBERS, "date": DATES, "text": TEXTS}.items()
        for example in by_locale(table)
    ],
)
def test_the_type_of_a_column(cells, locale, kind):
    assert suggested(cells, locale) == kind


def test_a_loss_far_down_a_column_counts():
    assert suggested("; ".join([*map(str, range(1, 1000)), "007"]), "en") == "text"
