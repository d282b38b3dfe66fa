"""All that could change a number is accounted for, and what a reader finds plain is read."""

import pytest

from rowpick.extract.cells.flaws import UnconvertedError
from rowpick.extract.numbers.amounts import read_number
from tests.support.examples import by_locale

READ = """
    en: €68⁵⁰ = 68.5 | $1,299⁰⁰ = 1299 | $19.⁹⁹ = 19.99 | 68€⁵⁰ = 68.5 | €68₅₀ = 68.5
    en: €68 50 = 68.5 | $1,299 00 = 1299 | €50 50 = 50.5 | $ 12 .99 = 12.99 | KWD 12⁵⁰⁰ = 12.5
    en: €68 50 /kg = 68.5 | From $19⁹⁹ each = 19.99 | -$19⁹⁹ = -19.99 | 392. 00 = 392
    de: 1.299⁰⁰ € = 1299 | 68,⁵⁰ € = 68.5 | 68 50 € = 68.5 | 1 299 00 € = 1299 | 12€99 = 12.99
    en: 1,234¹ = 1234 | 1,234² = 1234 | $19.99¹ = 19.99 | 11,345[2] = 11345 | 7[note 1] = 7
    en: 12%³ = 12 | $5 million² = 5e6 | 85 m² = 85 | 85m² = 85 | 85 m2 = 85 | $12/m² = 12
    en: 1.5 × 10⁶ = 1.5e6 | 10⁻³ = 0.001 | 2×10^3 = 2000 | 1.2E−3 = 0.0012 | 1,200 ft² = 1200
    en: $(1,234) = -1234 | ($5.00) = -5 | ($1.2M) = -1.2e6 | (USD 5) = -5 | Net: $(5) = -5
    en: -US$ 5 = -5 | -US $5 = -5 | ‑5 = -5 | −$5 = -5 | $ -5 = -5 | -Rs. 500 = -500 | +5 = 5
    en: -kr 5 = -5 | kr -5 = -5 | -R$ 5,00 = -5 | (12) = 12 | (1.2K) = 1200 | (-5) = -5
    en: Reviews (1,234) = 1234 | (1,234 reviews) = 1234 | ▲ 5% = 5 | Change: -5% = -5
    de: (1.234,56 €) = -1234.56 | 50,- € = 50 | 1,2 Mio. € = 1.2e6 | 3 Mrd = 3e9 | 5 Tsd. = 5000
    de: 2 Billionen = 2e12 | 6 Bio-Eier = 6 | 45 k€ = 45000 | 1.299 $ = 1299 | ¥1,234 = 1234
    tr: -₺5,00 = -5 | -%5 = -5 | %12,5 = 12.5 | 1,2 Mn ₺ = 1.2e6 | 5 bin TL = 5000
    he: \u200e-5 = -5 | \u200f\u200e-5.00 \u200f₪ = -5
    ar-EG: \u061c-١٬٢٣٤٫٥ = -1234.5 | ١٫٢٣٤ = 1.234 | ٣ آلاف = 3000
    fr: 45 k€ = 45000 | 1,2 M€ = 1.2e6 | 2 Md€ = 2e9 | 45 kEUR = 45000 | 3 millions d’euros = 3e6
    en: $1.2 M = 1.2e6 | $3.4 Trillion = 3.4e12 | 3 k = 3000 | 1.2B = 1.2e9 | £2bn = 2e9
    en: ₹1.2 Cr = 1.2e7 | ₹5 L = 5e5 | 5 lakhs = 5e5 | 2 crores = 2e7 | 5m EUR = 5e6 | $5 m = 5e6
    en: 1.2M views = 1.2e6 | 1,2 Mio. € = 1.2e6 | 3 млн = 3e6 | Rp 5 jt = 5e6 | $50k/yr = 50000
    en: 1.2 USD million = 1.2e6 | 10K+ = 10000 | $1.2T = 1.2e12 | USD1.2M = 1.2e6
    en-IN: ₹1.2 Cr = 1.2e7 | 2 lakh crore = 2e12 | 1,23,456 = 123456 | 5 L = 5
    pt-BR: 1,2 mil = 1200 | R$ 1,2 mi = 1.2e6 | R$ 3 bi = 3e9
    es: 5 mil millones = 5e9 | $1.299 = 1299 | 5 m = 5
    sv: 12 Mkr = 12e6 | 5 mn kr = 5e6
    zh: 3千 = 3000 | 1.2万元 = 12000 | 3千万 = 3e7 | 5千克 = 5 | 价格100元 = 100 | 2万亿 = 2e12
    ko: 5만원 = 50000
    sw: milioni 5 = 5e6
    en: Rp 15.000 = 15000 | 25.500 ₫ = 25500 | $3.459 = 3.459 | €1,299 = 1299 | KWD 1.250 = 1.25
    id: Rp 15,000 = 15000 | Rp 1,2 M = 1.2e9
    none: £1,299 = 1299 | Rp 31.500 = 31500 | R273.00 = 273 | $2.5m = 2.5e6
    en: 4 in stock = 4 | From £12.50 = 12.5 | 1,234 reviews = 1234 | 5 m = 5 | 3 km = 3 | 5 mi = 5
    en: 16GB = 16 | 60W = 60 | 2L = 2 | 500ml = 500 | 5 t = 5 | 1st = 1 | x3 = 3 | 3-pack = 3
    en: 5 mm = 5 | 5 min = 5 | 10 miles = 10 | 3 bedrooms = 3 | 2 bills = 2 | 1.8m tall = 1.8
    en: £500pcm = 500 | No. 5 = 5 | #12 = 12 | 20°C = 20 | 5 MB = 5 | 5 kB = 5 | 5 bin bags = 5
    en: 5/5 = 5 | $5 $5 = 5 | 129,00 € (-15%) = 129 | £9 -15% = 9 | 3 T-shirts = 3 | 5 kW = 5
    en: Only 3 left! = 3 | 5 to go = 5 | $10 off = 10 | 12 months = 12 | Pack of 6 - £12 = 12
    en: $(1.2) million = -1.2e6 | $(1.2)M = -1.2e6 | $1.2-million = 1.2e6 | $1.2mn = 1.2e6
    en: $10 T-shirt = 10 | 3 parts per million = 3 | Size M $20 = 20
    en: Size 42 19.99 € = 19.99 | 3 to go for £5 = 5
    fr: 1,2 Mds € = 1.2e9 | 5 mn = 5
    en-GB: 5 m = 5 | 3 km = 3 | 100 m² = 100 | £5m = 5e6
"""

REFUSED = """
    en: 2¹⁰ bytes | 68⁵⁰ | 10⁶ | 12² | 1,299⁰⁰ | $3.45⁹ | ¥1,234¹² | 68 50 | €68 5 | 1¹⁄2 | 2^10
    en: $25 10 left | KWD 1 250 | 5 ft 5 in | 10 x 10 | 1-1 | 12:12
    en: SR-1834A | SR-1834 | COVID-19 | A4 | B52 | 1834Z | TOP-10 | 12-B | July, 2004
    en: (1,234) | (12%) | Net loss ($5) | (1,234 | 12.50- | - 5 | ▼ 5% | 5% ↓ | 1,234.00 DR
    en: -Foo 5 | minus 5 | ±5 | Change: - 5
    en: 221B | 2700K | 1.5T | 5 mil | $5MM | $3 bil | 2 dozen | 1.2m followers | 1.2 Cr
    en: 2 thousand million | $5-10M | $5k-10k | $1 million 200 thousand | 5€-10
    en: 1.299 € | €1.299 | 1,250 TND | 10.20.300
    de: 1.234,56- | 6 Bio Eier | $1,299 | Größe 42 50 €
    es: $1,299 | $1.2B
    en: (1.2) million | 1.2 (million) | 5 (in thousands) | €m 1.2 | $20 M/L | --5
    en: DT1990PRO | 63 07,40 SEK | 6 to £12 | 6-£12 | 5 € M
    de: 45 T€ | 45 TEUR | TEUR 45 | k€ 45 | Mio. € 1,2
    sv: 3 mdr kr
    ru: 5 т.р. | 5к
    zh: 1.2w
    en-IN: 1.5L
    ja: 1万2000円 | ▲500
"""


@pytest.mark.parametrize(("example", "locale"), by_locale(READ))
def test_what_is_accounted_for_is_read(example, locale):
    text, _, value = example.rpartition(" = ")
    assert read_number(text, locale, is_stated=False) == float(value)


@pytest.mark.parametrize(("text", "locale"), by_locale(REFUSED))
def test_what_could_change_a_number_is_an_alarm(text, locale):
    with pytest.raises(UnconvertedError) as refusal:
        pytest.fail(f"It is read as {read_number(text, locale, is_stated=False)}.")
    assert refusal.value.is_alarm
