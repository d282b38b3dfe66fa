"""Gives the engine the recipe's language, for its requests and for the page's scripts."""

from PySide6.QtWebEngineCore import QWebEngineProfile

from rowpick.crawl.http.language import ANY_LANGUAGE
from rowpick_ui.web.injection import PAGE_WORLD, early_script

_NAME = "rowpick-language"
# The engine formats numbers and dates in the system's locale, whatever language it asks for.
_FORMATS = """(() => {
  const language = navigator.language;
  const filled = (given, place) => Object.assign([...given], { [place]: given[place] ?? language });
  const inLanguage = (owner, name, place = 0) => {
    if (!owner[name]) return;
    owner[name] = new Proxy(owner[name], {
      apply: (own, self, given) => Reflect.apply(own, self, filled(given, place)),
      construct: (own, given, kind) => Reflect.construct(own, filled(given, place), kind),
    });
  };
  for (const name of Object.getOwnPropertyNames(Intl)) {
    if (Intl[name].supportedLocalesOf) inLanguage(Intl, name);
  }
  for (const kind of [Number, BigInt, Date]) inLanguage(kind.prototype, "toLocaleString");
  inLanguage(Date.prototype, "toLocaleDateString");
  inLanguage(Date.prototype, "toLocaleTimeString");
  inLanguage(String.prototype, "localeCompare", 1);
})();"""
# Scripts take these for real languages, and fail on the header's asterisk.
_SYSTEMS_OWN = """(() => {
  const own = Intl.NumberFormat().resolvedOptions().locale.split("-u-")[0];
  const languages = Object.freeze([own]);
  Object.defineProperty(Navigator.prototype, "language", { get: () => own });
  Object.defineProperty(Navigator.prototype, "languages", { get: () => languages });
})();"""


def speak(profile: QWebEngineProfile, accept_language: str) -> bool:
    """Returns whether that is a change. It holds for the pages that are loaded afterwards."""
    if profile.httpAcceptLanguage() == accept_language:
        return False
    profile.setHttpAcceptLanguage(accept_language)
    for earlier in profile.scripts().find(_NAME):
        profile.scripts().remove(earlier)
    script = early_script(_SYSTEMS_OWN if accept_language == ANY_LANGUAGE else _FORMATS, PAGE_WORLD)
    script.setName(_NAME)
    profile.scripts().insert(script)
    return True
