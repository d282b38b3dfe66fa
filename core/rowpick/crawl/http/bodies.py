"""A response's body, taken in only as far as its limit allows."""

import zlib
from collections.abc import Iterator
from itertools import chain

from rowpick.crawl.http.messages import Response
from rowpick.errors import RowpickError
from rowpick.web.failures import Failure, PageFailedError

MAX_STREAMED_BYTES = 10**10
_ENOUGH_TO_TELL = 2048
GZIP_MARK = b"\x1f\x8b"
# A large file may take longer than the timeout, as long as it keeps coming this fast.
_SLOWEST_BYTES_A_SECOND = 20_000


def peek(chunks: Iterator[bytes], size: int = _ENOUGH_TO_TELL) -> tuple[bytes, Iterator[bytes]]:
    """Returns the body's beginning, and chunks that still give the whole body."""
    beginning = b""
    for chunk in chunks:
        beginning += chunk
        if len(beginning) >= size:
            break
    return beginning, chain((beginning,), chunks)


def unzipped(chunks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """As `peek`, for the content of a file that is itself gzipped, like many sitemaps."""
    beginning, chunks = peek(chunks)
    return peek(inflated(chunks)) if beginning.startswith(GZIP_MARK) else (beginning, chunks)


def whole(chunks: Iterator[bytes], limit: int) -> bytes:
    pieces, size = [], 0
    for chunk in chunks:
        pieces.append(chunk)
        if (size := size + len(chunk)) > limit:
            raise RowpickError(
                f'The page is over {limit / 10**6:g} MB; "max_megabytes" sets that limit.'
            )
    return b"".join(pieces)


def streamed(chunks: Iterator[bytes], response: Response) -> Iterator[bytes]:
    size = 0
    for chunk in chunks:
        if (size := size + len(chunk)) > MAX_STREAMED_BYTES:
            raise RowpickError(f"The file is over {MAX_STREAMED_BYTES // 10**9} GB.")
        response.allow_time(len(chunk) / _SLOWEST_BYTES_A_SECOND)
        yield chunk


def inflated(chunks: Iterator[bytes], wbits: int = 31) -> Iterator[bytes]:
    """Undoes gzip by default. urllib3 would take a stream that stops short for a whole one."""
    damaged = Failure("The compressed answer is cut off or damaged.", cause="transient")
    inflater = None
    try:
        for chunk in chunks:
            while chunk:
                if inflater is None or inflater.eof:
                    # Some servers print a line break or a comment after the end.
                    if inflater is not None and chunk[0] != GZIP_MARK[0]:
                        return
                    inflater = zlib.decompressobj(wbits)
                yield inflater.decompress(chunk, 2**16)
                chunk = inflater.unused_data if inflater.eof else inflater.unconsumed_tail
        yield inflater.flush() if inflater else b""
    except zlib.error:
        raise PageFailedError(damaged) from None
    if inflater and not inflater.eof:
        raise PageFailedError(damaged)
