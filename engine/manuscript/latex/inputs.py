"""The files that a manuscript pulls in. None outside the audited folder is read."""

from pathlib import Path

from engine.errors import InputError
from engine.manuscript.document import MAX_SOURCE_BYTES, Document
from engine.manuscript.latex.braces import balance
from engine.manuscript.latex.tokens import Token, tokenize
from engine.workspace.root import real

MAX_INPUTS = 2000
# Parts of a TeX installation that preambles pull in by name.
_INSTALLED = {"glyphtounicode", "epsf", "xy", "amssym", "amssym.def", "cyracc.def"}


class Inputs:
    def __init__(self, main: Path, root: Path, document: Document) -> None:
        self.main = main
        self.root = root
        self.document = document
        self._tokens: dict[Path, list[Token]] = {}
        self._tokens_given = self._count = 0

    def read(self, path: Path) -> list[Token]:
        if path not in self._tokens:
            source = self.document.add_file(path, self.root)
            self._tokens[path] = balance(tokenize(source, self.document), self.document)
        return self._tokens[path]

    def follow(
        self, command: Token, name: str, reading: list[Path]
    ) -> tuple[Path, list[Token]] | None:
        """The file that `command` names, or None and a finding. `reading` are the open files."""
        shown = f"\\{command.text}{{{name}}}"

        def refuse(rule: str, cause: str, fix: str | None) -> None:
            self.document.report(command.origin, rule, f"{shown} {cause}", fix)

        path = self._find(name, reading[-1].parent)
        self._count += 1
        if path is None:
            if name.removesuffix(".tex") not in _INSTALLED:
                refuse("missing-input", "names no file", "Correct the name, or add the file.")
        elif not (path.is_relative_to(self.root) or path.is_relative_to(self.main.parent)):
            fix = "To have it read, give a --root that holds it."
            refuse("outside-folder", "leads out of the audited folder; not read", fix)
        elif path in reading:
            refuse("circular-input", "is circular: that file is being read", "Remove this line.")
        elif self._count > MAX_INPUTS or self._tokens_given > MAX_SOURCE_BYTES // 4:
            refuse("too-large", "is past the limit on what one manuscript may pull in", None)
        else:
            try:
                tokens = self.read(path)
            except InputError as error:
                refuse("unreadable", f"was not read: {error.message}", error.fix)
            else:
                self._tokens_given += len(tokens)
                return path, tokens
        return None

    def _find(self, name: str, here: Path) -> Path | None:
        """TeX looks where it was started, which is nearly always beside the main file."""
        for folder in (self.main.parent, here, self.root):
            for candidate in (f"{name}.tex", name):
                try:
                    if (path := real(folder / candidate)).is_file():
                        return path
                except (OSError, ValueError):
                    continue
        return None
