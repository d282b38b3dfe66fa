"""How tests, benchmarks and the pictures' script start Qt."""

import os


def keep_engine_on_loopback():
    """Call before anything starts Qt. Child processes inherit it."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ["QTWEBENGINE_CHROMIUM_FLAGS"] = (
        "--disable-background-networking --disable-gpu "
        '--host-resolver-rules="MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"'
    )
