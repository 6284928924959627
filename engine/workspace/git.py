"""Real git, through GitPython."""

import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.errors import Unavailable

# A hook inherits these, and they would point git at the wrong repository.
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")
_TIMEOUT_SECONDS = 60


@dataclass(frozen=True, slots=True)
class GitState:
    """Of one folder: `changed` and the last commit count only what is inside it."""

    branch: str | None
    commit: str | None
    date: str | None
    changed: int


def enclosing_repository(folder: Path) -> Path | None:
    return next((top for top in (folder, *folder.parents) if (top / ".git").exists()), None)


class Git:
    """git as run in `folder`. Paths, given and returned, are relative to that folder."""

    def __init__(self, folder: Path, *, hook_index: bool = False) -> None:
        self.folder = folder
        # `git commit -a` shows its hook a temporary index.
        index = os.environ.get("GIT_INDEX_FILE") if hook_index else None
        self._index = [f"GIT_INDEX_FILE={Path(index).absolute()}"] if index else []

    def attempt(self, *arguments: str) -> tuple[bool, bytes, str]:
        if not shutil.which("git"):
            raise Unavailable("git is not installed", fix="Install git; see `zvirka doctor`.")
        from git import Git as Runner

        unset = [
            word for name in _REPOSITORY_VARIABLES if name in os.environ for word in ("-u", name)
        ]
        # Optional locks would make `status` compete with an agent's commit for the index.
        options = ["--no-optional-locks", "-c", "core.fsmonitor=false"]
        status, output, complaint = Runner(self.folder).execute(
            [*(["env", *unset, *self._index] if unset else []), "git", *options, *arguments],
            with_extended_output=True,
            with_exceptions=False,
            stdout_as_string=False,
            strip_newline_in_stdout=False,
            kill_after_timeout=_TIMEOUT_SECONDS,
        )
        return status == 0, output, complaint

    def run(self, *arguments: str) -> bytes:
        succeeded, output, complaint = self.attempt(*arguments)
        if not succeeded:
            cause = next(iter(complaint.strip().splitlines()), "no reason given")
            raise Unavailable(f"git failed in {self.folder.name}: {cause}")
        return output

    def names(self, command: str, *arguments: str) -> list[str]:
        output = self.run(command, "-z", *arguments)
        return [os.fsdecode(name) for name in output.split(b"\0") if name]

    def has_commit(self) -> bool:
        self.run("rev-parse", "--git-dir")
        return self.attempt("rev-parse", "--verify", "-q", "HEAD")[0]

    def is_merging(self) -> bool:
        return self.attempt("rev-parse", "--verify", "-q", "MERGE_HEAD")[0]

    def committed(self, name: str) -> bytes | None:
        found, content, _ = self.attempt("cat-file", "blob", f"HEAD:./{name}")
        return content if found else None

    def state(self) -> GitState:
        changed = self.names("status", "--porcelain", "--no-renames", "-uall", "--", ".")
        branch = self.attempt("symbolic-ref", "--short", "-q", "HEAD")[1].decode().strip()
        last = self.attempt("log", "-1", "--format=%h %cs", "--", ".")[1].decode().split()
        commit, date = last[-2:] or (None, None)
        return GitState(branch or None, commit, date, len(changed))

    def export_index(self, destination: Path, patterns: Sequence[str]) -> None:
        """Copy the staged files that match to `destination`, leaving the work tree alone."""
        names = self.names("ls-files", "--", *(f":(glob){pattern}" for pattern in patterns))
        prefix = self.run("rev-parse", "--show-prefix").decode().strip("\n")
        scratch = destination.with_name(destination.name + "-top")
        for start in range(0, len(names), 500):
            self.run("checkout-index", f"--prefix={scratch}/", "--", *names[start : start + 500])
        (scratch / prefix).mkdir(parents=True, exist_ok=True)
        (scratch / prefix).rename(destination)

    def commit_only(self, names: Sequence[str], message: str) -> None:
        """Commit these paths, and nothing that someone else staged."""
        nameless = not self.attempt("var", "GIT_COMMITTER_IDENT")[0]
        identity = ["-c", "user.name=Zvirka", "-c", "user.email=zvirka@localhost"] * nameless
        paths = [f":(literal){name}" for name in names]
        self.run("add", "--", *paths)
        self.run(*identity, "commit", "--quiet", "--only", "-m", message, "--", *paths)
