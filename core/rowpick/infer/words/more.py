"""Words by which a control hints at more rows. Only a click can show that it brings them."""

import re

MENTIONS_MORE = re.compile(
    r"\b(more|further|older|mehr|weitere\w*|plus|davantage|suite|m[aá]s|mais|més|mai multe?|più"
    r"|altr[aeio]|ancora|meer|mer[ae]?|fler[ae]?|(näytä|lataa|hae) lisää|enemmän|rohkem|vairāk"
    r"|daugiau|więcej|kolejn\w+|více|další\w*|viac|több\w*|további\w*|više|još|več|daha|lainnya"
    r"|lagi|lebih|xem thêm|tải thêm|zaidi|περισσότερ\w+|ещ[её]|больше|більше|ще|още|повече|више"
    r"|المزيد|أكثر|بیشتر|עוד|נוספ\w+)\b|और |আরও|もっと|さらに|続き|更多|더 ?보기|더 |เพิ่มเติม",
    re.IGNORECASE,
)
MORE_NAMES = frozenset(
    {"more", "loadmore", "showmore", "viewmore", "load", "next", "pager", "pagination", "paging"}
)
