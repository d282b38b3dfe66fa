"""A Web Scraper sitemap's login, without the password that it holds in clear text."""

import re

from rowpick.importing.jquery import from_jquery
from rowpick.importing.web_scraper_model import LoginSetup
from rowpick.recipe.edits import free_name
from rowpick.recipe.placeholders import password_name
from rowpick.recipe.steps import Login, Step


def login_of(setup: LoginSetup | None, start: str, remarks: list[str]) -> Login | None:
    if setup is None or not setup.enabled or not setup.actions:
        return None
    url = next((each.url for each in setup.actions if each.type == "openUrl"), start)
    steps: list[Step] = []
    secrets: list[str] = []
    for action in setup.actions:
        if action.type == "click":
            steps.append(Step(click=from_jquery(action.selector)))
        elif action.type in ("input", "textInput", "passwordInput"):
            text = action.value
            if _may_be_secret(action.type, action.selector):
                secrets.append(free_name(password_name(url), secrets))
                text = f"{{secret:{secrets[-1]}}}"
                command = f"recipe secret set {secrets[-1]}"
                remarks.append(f'The password was left out: give it with "{command}".')
            steps.append(Step(type=text, into=from_jquery(action.selector)))
        elif action.type != "sleep" and action.url != url:
            remarks.append(f'Not converted: the login action "{action.type}".')
    done = setup.perform_when_not_found_selector
    if not steps:
        return None
    return Login(url=url, steps=tuple(steps), done=from_jquery(done) if done else None)


def _may_be_secret(kind: str, selector: str) -> bool:
    """Older sitemaps have one kind of input, so any but a plain user name may be."""
    if kind == "passwordInput" or re.search("pass|pw|pin", selector, re.IGNORECASE):
        return True
    return kind != "textInput" and not re.search("user|mail|name", selector, re.IGNORECASE)
