"""pydantic's complaints about a user's file, as one located message."""

from collections.abc import Mapping

from pydantic import ValidationError

from engine.errors import InputError


def located(error: ValidationError, lines: Mapping[str, int] | None = None) -> InputError:
    first = error.errors()[0]
    path = [str(part) for part in first["loc"]]
    message = f"{'.'.join(path)}: {first['msg']}" if path else first["msg"]
    return InputError(message, line=(lines or {}).get(path[0] if path else "", 1))
