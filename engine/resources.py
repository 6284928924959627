"""Files that ship with Zvirka, found the same way in a wheel and in a checkout."""

from pathlib import Path

_ENGINE = Path(__file__).resolve().parent
DEFAULT_SCHEMA = _ENGINE / "wiki" / "defaults"


def bundled(name: str) -> Path:
    """A file or folder of the example workspace, which in a checkout is the repository's root."""
    packed = _ENGINE / "bundled"
    return (packed if packed.is_dir() else _ENGINE.parent) / name
