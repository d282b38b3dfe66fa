import weakref

from rowpick.document.caching import per_document
from rowpick.document.nodes import Document
from rowpick.document.parsing.html import parse_html


@per_document
def elements(document, tag):
    return list(document.root.iter(tag))


def page():
    return Document("http://localhost/", parse_html("<p>One<p>Two<hr>"))


def test_a_result_is_kept_for_its_own_document_and_arguments():
    one, other = page(), page()
    assert elements(one, "p") is elements(one, "p")
    assert [len(elements(one, "p")), len(elements(one, "hr"))] == [2, 1]
    assert elements(other, "p") != elements(one, "p")


def test_the_cache_does_not_keep_a_document_alive():
    document = page()
    elements(document, "p")
    reference = weakref.ref(document)
    del document
    assert reference() is None
