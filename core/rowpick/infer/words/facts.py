"""What marks a block of facts."""

import re

FACTS_CLASS = re.compile(
    r"(?<![a-z])(specs?|specifications?|facts?|infobox|attributes?|propert(y|ies)|details?"
    r"|characteristics?|parameters?|meta(data)?)(?![a-z])",
    re.IGNORECASE,
)
# A header that says nothing of its column stands over values of every kind.
VAGUE_HEADER = re.compile(
    r"values?|details?|data|info(rmation)?|specs?|specifications?|wert|valeur|valore?|waarde",
    re.IGNORECASE,
)
