"""Results that are kept with the document that they are about, and freed with it."""

from collections.abc import Callable
from functools import update_wrapper
from typing import Concatenate, ParamSpec, TypeVar

from rowpick.document.nodes import Document

_P = ParamSpec("_P")
_T = TypeVar("_T")
_MOST_RESULTS = 12


def per_document(
    function: Callable[Concatenate[Document, _P], _T],
) -> Callable[Concatenate[Document, _P], _T]:
    """Cache a function whose first argument is a document, and whose others can be hashed.

    `lru_cache` would keep the document's whole tree alive after its page has been left.
    """

    def cached(document: Document, /, *args: _P.args, **kwargs: _P.kwargs) -> _T:
        results: dict[object, _T] = document.caches.setdefault(function, {})
        key = args, *kwargs.items()
        try:
            return results[key]
        except KeyError:
            if len(results) >= _MOST_RESULTS:
                results.clear()
        return results.setdefault(key, function(document, *args, **kwargs))

    return update_wrapper(cached, function)
