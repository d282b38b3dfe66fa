"""The TLS context of each new connection, which checks certificates as the system does."""

import ssl
import sys
from collections.abc import Iterable
from functools import cache

import truststore


def context_for_connection() -> ssl.SSLContext:
    """truststore locks a context through each handshake, so none of its contexts is shared.

    They cost little where the system itself verifies. Where the system's trust is a file for
    OpenSSL, truststore would only read that file again each time, so one plain context serves.
    """
    if sys.platform not in ("win32", "darwin"):
        paths = ssl.get_default_verify_paths()
        if paths.cafile is not None:
            return _shared_context(paths.cafile, paths.capath)
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


class _SharedContext(ssl.SSLContext):
    def set_alpn_protocols(self, alpn_protocols: Iterable[str]) -> None:
        """urllib3 would set them for each connection, while other threads are reading them."""


@cache
def _shared_context(_file: str, _folder: str | None) -> ssl.SSLContext:
    context = _SharedContext(ssl.PROTOCOL_TLS_CLIENT)
    ssl.SSLContext.set_alpn_protocols(context, ["http/1.1"])
    context.set_default_verify_paths()
    return context
