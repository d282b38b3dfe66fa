"""A date keeps its time and its zone, and is refused where a part of it is not understood."""

from datetime import UTC, datetime

import pytest

from rowpick.extract.cells.flaws import UnconvertedError
from rowpick.extract.dates.moments import read_date
from tests.support.examples import by_locale

FETCHED = datetime(2024, 5, 4, 12, tzinfo=UTC)

# Each is on 3 May 2024, and what follows " = " is the rest of its ISO form.
READ = """
    en: Posted on 3 May 2024 by Ann | May 3,2024 | Friday, May 3rd, 2024 | 3 May '24 | 2024-May-03
    en: 3 May 2024 · 5 min read | 3 May 2024 - 12 comments | Issue 12, 3 May 2024 | 3May2024
    en: Episode 12 - 3 May 2024 | 3 May 2024 £12.50 | Room 2 on 3 May 2024 | 3 May 2024 (3 May 2024)
    en: 2 comments 3 May 2024 | 3 May 2024, 4.5 stars | 3 May 2024 SOLD OUT | 3 May 2024[2]
    it: 3° maggio 2024 | 3 mag 2024
    fr: le 3 mai 2024 | ven. 3 mai 2024
    ru: 3 мая 2024 г.
    vi: 3 tháng 5, 2024
    th: 3 พฤษภาคม 2567 | 3 พ.ค. 2567 | 3/5/2567 | 3 พฤษภาคม พ.ศ. 2567
    ar-EG: ٣ مايو ٢٠٢٤ | ٣\u200f/٥\u200f/٢٠٢٤
    ja: ２０２４年５月３日（金）
    en-GB: 3 May 2024, 7.30pm = T19:30:00 | 3 May 2024 at 7pm = T19:00:00 | 7:30p 3/5/24 = T19:30:00
    en: 3 May 2024 12:05 a.m. = T00:05:00 | 3 May 2024 at noon = T12:00:00
    en: 3 May 2024, 7:00 – 9:00 pm = T19:00:00 | 3 May 2024 7-9pm = T19:00:00
    en: 3 May 2024 11 - 1pm = T11:00:00 | 3 May 2024 10:00-11:00 = T10:00:00
    en: 3 May 2024, 8 in the evening = T20:00:00 | 3 May 2024 19.30 = T19:30:00
    en: 3 May 2024 10:00 GMT+2 = T10:00:00+02:00 | 3 May 2024 10:00 (UTC−5:30) = T10:00:00-05:30
    en: 3 May 2024 10:00 -0500 = T10:00:00-05:00 | 2024-05-03T10:00-05:00 = T10:00:00-05:00
    en: 2024-05-03 10:00:00.5+02 = T10:00:00+02:00 | 2024-05-03T10:00:00.000Z = T10:00:00+00:00
    en: May 3, 2024 10:00 AM EDT = T10:00:00-04:00 | May 3, 2024 10 am PT = T10:00:00-07:00
    en: 3 May 2024 10:00 CEST = T10:00:00+02:00 | 3 May 2024 10:00 JST = T10:00:00+09:00
    en: 3 May 2024 10:00 Eastern Time = T10:00:00-04:00 | 3 May 2024 10:00 BST = T10:00:00+01:00
    en: 3 May 2024 10:00 London time = T10:00:00+01:00 | 3 May 2024 10:00 local time = T10:00:00
    en: 3 May 2024 10:00 Asia/Tokyo = T10:00:00+09:00 | Yesterday at 7.30pm = T19:30:00
    en: Fri May 03 2024 10:00:00 GMT+0200 (CEST) = T10:00:00+02:00
    en: 3 May 2024 10:00 LIVE = T10:00:00
    en: 3 May 2024 • 2 hrs | 3 May 2024 · 1h 30m | 3 May 2024 10:00 AT HOME = T10:00:00
    en: 3 May 2024 10:00 pst = T10:00:00-08:00 | 3 May 2024, evening 7:30 = T19:30:00
    fr: 3 mai 2024 19h30 heure de Paris = T19:30:00+02:00
    da: 3. maj 2024 19.32.00 = T19:32:00
    tr: 3 MAYIS 2024
    ko: 24. 5. 3.
    en-IN: 3 May 2024 10:00 IST = T10:00:00+05:30
    en-IE: 3 May 2024 10:00 IST = T10:00:00+01:00
    es: 3/5/2024, 3:00 p. m. = T15:00:00 | 3 de mayo de 2024, 8 de la noche = T20:00:00
    es: 3/5/2024 de 10:00 a 12:00 = T10:00:00 | 3/5/2024 a las 19:30 h = T19:30:00
    de: 3. Mai 2024, 19.30 Uhr = T19:30:00 | 3.5.2024 um 19 Uhr = T19:00:00
    de: 12:30 am 3. Mai 2024 = T12:30:00 | 3.5.2024 10:00 MESZ = T10:00:00+02:00
    de: 3.5.2024, 18 bis 20 Uhr = T18:00:00 | 3.5.2024 8 Uhr abends = T20:00:00
    fr: 3 mai 2024 à 19h30 = T19:30:00 | 3 mai 2024 à 19 h = T19:00:00
    fi: 3.5.2024 klo 19.30 = T19:30:00
    zh: 2024年5月3日 下午3:00 = T15:00:00 | 2024年5月3日 晚上8点半 = T20:30:00
    zh: 2024-05-03 凌晨12:30 = T00:30:00 | 2024-05-03 10:00 CST = T10:00:00+08:00
    ja: 2024年5月3日 午後3時5分 = T15:05:00
    ko: 2024. 5. 3. 오후 3:00 = T15:00:00
    en: 2024年5月3日 下午3:00 = T15:00:00
"""

REFUSED = """
    en: 30 April – 2 May 2024 | Apr 30 - May 2, 2024 | May 3–5, 2024 | 3 to 5 May 2024
    en: 3, 4 and 5 May 2024 | 3/4 May 2024 | Fri 3 – Sun 5 May 2024 | 3rd & 4th May 2024
    en: April – May 2024 | May 2023 – June 2024 | May 2023–2024 | 2024-05-03 – 05 | 2-3 days ago
    en: 30 December 2023 – 2 January 2024 | Friday 3 to Sunday 5 May 2024 | 3 May 2024 - 5 May
    en-GB: 3-5/05/2024 | 30/04 - 02/05/2024 | 03/05/2024 - 05/05
    de: 3. bis 5. Mai 2024 | 3.–5.5.2024 | 30.4. - 2.5.2024 | Fr., 3. – So., 5. Mai 2024
    fr: du 3 au 5 mai 2024
    es: del 3 al 5 de mayo de 2024
    ja: 2024年5月3日～5日 | 2024年5月3日(金)〜5日(日) | 令和6年5月3日 | R06.05.03
    zh-TW: 民國113年5月3日 | 113/05/03
    fa: ۱۴۰۳/۰۲/۱۴ | ۱۴ اردیبهشت ۱۴۰۳
    ar: 1445-10-24 | 24 شوال 1445 هـ
    ne: 2081-01-21
    th: 3/5/67
    en: 3 May 2567 | 24 Shawwal 1445 | 25 Nisan 5784 | 3 May 1200 BC | 3 Mai 2024
    en: 3 May 2024 25:00 | 3 May 2024 at 7 | 3 May 2024 1930 hrs | 3 May 2024 15:00 am
    en: 3 May 2024 10:00 IST | 3 May 2024 10:00 XYT | 3 May 2024 at midnight
    en: 3 May 2024 10:00 GMT+25
    en: 3 May 2024 730pm
    zh: 2024年5月3日 晚上12:00
"""


@pytest.mark.parametrize(("example", "locale"), by_locale(READ))
def test_what_is_accounted_for_is_read(example, locale):
    text, _, time = example.partition(" = ")
    assert read_date(text, locale, FETCHED) == f"2024-05-03{time}"


@pytest.mark.parametrize(("text", "locale"), by_locale(REFUSED))
def test_what_could_change_a_date_is_an_alarm(text, locale):
    with pytest.raises(UnconvertedError) as refusal:
        pytest.fail(f"It is read as {read_date(text, locale, FETCHED)}.")
    assert refusal.value.is_alarm
