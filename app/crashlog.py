"""A fault in Zvirka itself: a short message for the user, and the traceback in a file."""

import platform
import traceback

from engine.errors import ZvirkaError
from engine.workspace.root import user_cache
from zvirka import __version__


def explain(error: BaseException) -> ZvirkaError:
    if isinstance(error, ZvirkaError):
        return error
    if isinstance(error, OSError) and error.strerror:
        return ZvirkaError(error.strerror, file=error.filename and str(error.filename))
    fix = None
    try:
        log = user_cache() / "last-error.log"
        log.parent.mkdir(parents=True, exist_ok=True)
        versions = f"zvirka {__version__}, Python {platform.python_version()}\n"
        log.write_text(versions + "".join(traceback.format_exception(error)), errors="replace")
        fix = f"This is a fault in Zvirka. The details are in {log}."
    except OSError:
        pass
    return ZvirkaError(f"unexpected {type(error).__name__}: {error}", fix=fix)
