"""Content codings: which may be offered, and undoing those of an answer."""

import zlib
from collections.abc import Iterator

from rowpick.crawl.http.bodies import GZIP_MARK, inflated, peek
from rowpick.crawl.http.response_headers import members
from rowpick.web.failures import Failure, PageFailedError

_GZIP = ("gzip", "x-gzip")
# Misconfigured servers and file stores put these, or a charset, on a body that is not coded.
_NO_CODING = ("identity", "none", "binary", "7bit", "8bit", "text", "plain", "aws-chunked")
_MOST_CODINGS = 5


def decodable(offer: str) -> str:
    """An `Accept-Encoding` without what could not be undone, as one copied from a browser has."""
    known = (*_GZIP, "deflate", "identity")
    kept = [each for each in members([offer]) if each.partition(";")[0].strip().lower() in known]
    return ", ".join(kept) or "identity"


def decoded(chunks: Iterator[bytes], content_encoding: str) -> Iterator[bytes]:
    codings = [each for each in members([content_encoding.lower()]) if _is_coding(each)]
    if len(codings) > _MOST_CODINGS:
        raise PageFailedError(Failure(f"The answer is compressed {len(codings)} times over."))
    undone = set()
    for coding in reversed(codings):
        beginning, chunks = peek(chunks, 2)
        is_marked = beginning.startswith(GZIP_MARK) if coding in _GZIP else _is_zlib(beginning)
        # A server and its proxy may each name the coding that only one of them has applied.
        if not beginning or (coding in undone and not is_marked):
            continue
        if coding in _GZIP:
            chunks = inflated(chunks)
        elif coding == "deflate":
            # Some servers leave out the zlib wrapper that the standard asks for.
            chunks = inflated(chunks, zlib.MAX_WBITS if is_marked else -zlib.MAX_WBITS)
        else:
            problem = f'The server coded its answer as "{coding[:40]}", which Rowpick neither asked'
            raise PageFailedError(Failure(f"{problem} for nor can decode."))
        undone.add(coding)
    yield from chunks


def _is_coding(label: str) -> bool:
    try:
        "a".encode(label)
    except (LookupError, ValueError):
        return label not in _NO_CODING
    return False


def _is_zlib(beginning: bytes) -> bool:
    return len(beginning) > 1 and beginning[0] & 15 == 8 and int.from_bytes(beginning[:2]) % 31 == 0
