"""Where a visit goes after a redirect or a refresh, and what it then says of where it came from."""

from dataclasses import dataclass
from typing import Any

from rowpick.addresses import without_fragment
from rowpick.crawl.messages import Head
from rowpick.crawl.referrers import Referrer, stated_policy
from rowpick.crawl.secrets import Secrets
from rowpick.crawl.statuses import redirect_target
from rowpick.crawl.visits import Visit
from rowpick.failures import Failure
from rowpick.target import Target

MAX_REDIRECTS = 20
TOO_MANY = f"The page redirects more than {MAX_REDIRECTS} times."


@dataclass(frozen=True)
class Redirect:
    target: Target
    referrer: Referrer | None
    leaves_content: bool = False

    def move(self, visit: Visit[Any], head: Head) -> None:
        if self.leaves_content and visit.target.body is None:
            visit.left_content = visit.target, visit.referrer, visit.is_guarded
        visit.redirects += 1
        visit.target, visit.referrer = self.target, self.referrer
        visit.is_guarded = visit.is_guarded or head.is_public


def redirect_of(
    visit: Visit[Any], failure: Failure, head: Head, secrets: Secrets
) -> Redirect | None:
    if (refresh := failure.refresh) is not None:
        url = refresh.url if visit.kind == "browser" else without_fragment(refresh.url)
        # A refresh is a new navigation, which comes from the page that asked for it.
        referrer = Referrer(refresh.source or visit.target.url, refresh.policy)
        return Redirect(Target(secrets.hide(url)), referrer, refresh.has_content)
    if (target := redirect_target(head, visit.target, secrets)) is None:
        return None
    policy = stated_policy(head.headers.get("referrer-policy"))
    return Redirect(target, visit.referrer and visit.referrer.past(visit.target.url, policy))


def goes_back(visit: Visit[Any], failure: Failure) -> bool:
    """To a page whose refresh turned out to start a download, since a browser stays there."""
    if failure.cause != "no page" or visit.left_content is None:
        return False
    visit.target, visit.referrer, visit.is_guarded = visit.left_content
    visit.left_content, visit.follows_refresh = None, False
    return True
