"""Making a workspace."""

from pathlib import Path

from app.operations.base import Result
from engine.workspace.scaffold import make_workspace


class Initialised(Result):
    workspace: str
    created: list[str]
    kept: list[str]
    git: str


def init(folder: Path, *, example: bool = False) -> Initialised:
    made = make_workspace(folder, example=example)
    return Initialised(workspace=str(folder), created=made.created, kept=made.kept, git=made.git)
