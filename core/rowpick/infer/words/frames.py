"""What marks a frame as an advert, a player, a map or another widget."""

import re

NO_CONTENT = re.compile(
    r"(?<![a-z])(ads?|adverts?|advertisement|banner|sponsor(ed)?|video|player|maps?|chat|consent"
    r"|cookies?|comments?)(?![a-z])"
    r"|adsbygoogle|adserv|doubleclick|googlesyndication|safeframe|tagmanager|taboola|outbrain"
    r"|youtube|vimeo|dailymotion|spotify|soundcloud|openstreetmap|mapbox|captcha|disqus"
    r"|facebook\.com|twitter\.com|instagram\.com",
    re.IGNORECASE,
)
PLAYS_MEDIA = re.compile("encrypted-media|picture-in-picture")
ADVERT_SIZES = frozenset({(300, 250), (336, 280), (160, 600), (300, 600), (120, 600), (970, 250)})
