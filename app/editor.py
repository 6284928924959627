"""The command that opens a file at a line in the user's editor."""

import os
import shlex
import shutil
from pathlib import Path

from engine.errors import Unavailable

_TAKES_FILE_COLON_LINE = {"subl", "hx", "helix", "zed"}
_TAKES_GOTO = {"code", "code-insiders", "codium", "cursor"}


def editor_words() -> list[str]:
    setting = os.environ.get("EDITOR") or os.environ.get("VISUAL")
    if not setting:
        return [name for name in ("nano", "vi") if shutil.which(name)][:1]
    if shutil.which(setting):
        return [setting]
    try:
        return shlex.split(setting)
    except ValueError:
        return [setting]


def editor_command(path: Path, line: int | None) -> list[str]:
    """No shell is involved, and the path is absolute, so a file's name cannot act as an option."""
    words = editor_words()
    if not words or not shutil.which(words[0]):
        found = f"the editor '{words[0]}' was not found" if words else "no editor is set"
        raise Unavailable(found, fix="Set $EDITOR.")
    name, file = Path(words[0]).stem, str(path.absolute())
    if line is None:
        return [*words, file]
    if name in _TAKES_GOTO | _TAKES_FILE_COLON_LINE:
        return [*words, *["--goto"] * (name in _TAKES_GOTO), f"{file}:{line}"]
    return [*words, f"+{line}", file]
