"""How icons and flags are named."""

import re

ICON_WORD = re.compile(r"(?<![a-z])(icons?|flags?|emoji|badge)(?![a-z])", re.IGNORECASE)
# Flags' files are named by their countries' codes.
ICON_FILE = re.compile(r"(^|/)[a-z]{2}\.\w+$|\.svg$", re.IGNORECASE)
# Such an icon opens or closes something.
POINTER_ICON = re.compile("angle|caret|chevron")
FLAG = re.compile(r"flags?(?![a-z])|(?<!\S)fi-", re.IGNORECASE)
