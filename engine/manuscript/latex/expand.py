"""Expansion: the author's macros, conditionals and inputs become one flat list of tokens.

Tokens keep their origins, so a number in a macro's body is still found where it was typed.
"""

from dataclasses import dataclass
from pathlib import Path

from engine.manuscript.document import GENERATED, Document
from engine.manuscript.latex.inputs import Inputs
from engine.manuscript.latex.macros import DEFINERS, Macro, begin_name, end_name
from engine.manuscript.latex.signatures import is_built_in
from engine.manuscript.latex.stream import Stream
from engine.manuscript.latex.tokens import Kind, Token, plain

# Tokens that one use of a macro, and all uses together, may expand to.
MAX_EXPANSION = 100_000
MAX_TOTAL_EXPANSION = 1_500_000
_INPUTS = {"input": "{", "include": "{", "subfile": "{", "import": "{{", "subimport": "{{"}
_INPUTS |= dict.fromkeys(("@@input", "expandableinput", "includestandalone"), "{")
_TEX_CONDITIONALS = {
    *("if", "ifx", "ifnum", "ifdim", "ifodd", "ifcase", "ifcat", "ifdefined", "ifcsname"),
    *("ifmmode", "ifvmode", "ifhmode", "ifpdf", "ifxetex", "ifluatex", "ifPDFTeX", "ifXeTeX"),
}


@dataclass(slots=True)
class _OpenFile:
    """`rest` is how many tokens the stream has left when this file is done."""

    path: Path
    rest: int
    has_preamble: bool = False


class Expander:
    def __init__(self, main: Path, root: Path, document: Document) -> None:
        self.document = document
        self.inputs = Inputs(main, root, document)
        self.stream = Stream(self.inputs.read(main))
        self.files = [_OpenFile(main, 0)]
        self.macros: dict[str, Macro] = {}
        self.switches: dict[str, bool] = {"iftrue": True, "iffalse": False}
        # For each open conditional, whether its value is known. If not, both branches are read.
        self.conditionals: list[bool] = []
        self.output: list[Token] = []
        self.outermost: tuple[Token, int] | None = None
        self.spent = self.total_spent = 0

    def run(self) -> list[Token]:
        for token in self.stream:
            left = len(self.stream)
            while left < self.files[-1].rest:
                self.files.pop()
            if self.outermost and left < self.outermost[1]:
                self.outermost = None
            if token.kind is Kind.MACRO:
                self._command(token)
            elif token.kind in (Kind.BEGIN, Kind.END):
                self._environment(token)
            else:
                self.output.append(token)
        return self.output

    def _command(self, token: Token) -> None:
        name = token.text
        if name in self.macros:
            self._expand(token, name)
        elif name in DEFINERS:
            for defined, macro in DEFINERS[name](self.stream).items():
                if not (name == "providecommand" and defined in self.macros):
                    self._define(defined, macro, is_new=name.lower().startswith("new"))
        elif name == "let":
            self._let()
        elif name in _INPUTS:
            self._input(token)
        elif name == "endinput":
            self.stream.keep_last(self.files[-1].rest)
        elif name == "documentclass" and len(self.files) > 1:
            self._skip_preamble()
        elif not self._conditional(token):
            self.output.append(token)

    def _define(self, name: str, macro: Macro, *, is_new: bool) -> None:
        # Restyling \caption or \cite does not change what it means.
        if name and (is_new or not is_built_in(name.split()[-1] if name.split() else name)):
            self.macros[name] = macro

    def _let(self) -> None:
        new = self.stream.take_if(Kind.MACRO)
        self.stream.take_if(Kind.TEXT, "=")
        old = self.stream.take_if(Kind.MACRO)
        if not new or not old:
            return
        if old.text in self.switches:
            self.switches[new.text] = self.switches[old.text]
        elif old.text in self.macros or is_built_in(old.text):
            self._define(new.text, self.macros.get(old.text, Macro([old])), is_new=False)

    def _environment(self, token: Token) -> None:
        name = (begin_name if token.kind is Kind.BEGIN else end_name)(token.text)
        if name in self.macros:
            self._expand(token, name)
        elif token.text == "document" and token.kind is Kind.END:
            self.stream.keep_last(self.files[-1].rest if self.files[-1].has_preamble else 0)
        else:
            self.output.append(token)

    def _expand(self, token: Token, name: str) -> None:
        result = self.macros[name].apply(self.stream)
        if self.outermost is None:
            self.outermost, self.spent = (token, len(self.stream)), 0
        first, rest = self.outermost
        self.outermost = first, min(rest, len(self.stream))
        cost = 1 + sum(1 + len(part.text) // 8 for part in result)
        self.spent += cost
        self.total_spent += cost
        if self.spent <= MAX_EXPANSION and self.total_spent <= MAX_TOTAL_EXPANSION:
            self.stream.push(result)
            return
        message = f"\\{first.text} expands without end, or past the limit; it was left out"
        self.document.report(first.origin, "runaway-macro", message, "Check its definition.")
        self.stream.keep_last(rest)
        del self.macros[name]

    def _input(self, command: Token) -> None:
        upcoming = self.stream.peek()
        if upcoming and upcoming.kind is Kind.TEXT and not upcoming.is_blank():
            self.stream.optional()
            upcoming = self.stream.peek()
        if upcoming and upcoming.kind is Kind.TEXT and not upcoming.is_blank():
            parts = [self._unbraced_name()]
        else:
            parts = [
                self._name(part or []) for part in self.stream.arguments(_INPUTS[command.text])
            ]
        name = Path(*parts).as_posix().strip('"')
        if found := self.inputs.follow(command, name, [file.path for file in self.files]):
            self.files.append(_OpenFile(found[0], len(self.stream)))
            # TeX reads the end of a file as a space.
            self.stream.push([*found[1], Token(Kind.TEXT, " ", GENERATED)])
            self.outermost = None

    def _unbraced_name(self) -> str:
        name = ""
        while (token := self.stream.peek()) and token.kind in (Kind.TEXT, Kind.SCRIPT):
            if token.text[0].isspace():
                break
            name += plain([self.stream.take_if(token.kind) or token])
        return name

    def _name(self, tokens: list[Token], depth: int = 0) -> str:
        """A file name, in which the author's macros may stand for folders."""
        return "".join(
            self._name(self.macros[token.text].body, depth + 1)
            if token.kind is Kind.MACRO and token.text in self.macros and depth < 3
            else token.text * (token.kind in (Kind.TEXT, Kind.SCRIPT) or token.is_macro("_"))
            for token in tokens[:40]
        ).strip()

    def _skip_preamble(self) -> None:
        """A subfile compiles alone too, but here only its body counts."""
        file = self.files[-1]
        skipped, stop = self.stream.until(
            lambda t: t[:2] == (Kind.BEGIN, "document") or len(self.stream) <= file.rest
        )
        file.has_preamble = stop is not None and stop.kind is Kind.BEGIN
        if not file.has_preamble:
            # It is the main file's preamble, kept in a file of its own.
            self.stream.push([*skipped, *([stop] if stop else [])])
            self.stream.arguments("[{")

    def _conditional(self, token: Token) -> bool:
        name = token.text
        if name == "newif":
            if switch := self.stream.take_if(Kind.MACRO):
                self.switches[switch.text] = False
        elif name in self.switches:
            if self.switches[name] or self._skip_branch(token) == "else":
                self.conditionals.append(True)
        elif name in _TEX_CONDITIONALS:
            self._undecided(token)
        elif name == "else":
            if self.conditionals and self.conditionals[-1]:
                self.conditionals.pop()
                self._skip_branch(token)
        elif name == "fi":
            del self.conditionals[-1:]
        else:
            for ending, value in (("true", True), ("false", False)):
                if name.endswith(ending) and (key := f"if{name[: -len(ending)]}") in self.switches:
                    self.switches[key] = value
                    return True
            return False
        return True

    def _undecided(self, token: Token) -> None:
        upcoming = self.stream.peek()
        if token.text == "if" and upcoming and (pair := upcoming.text[:2]).isdecimal():
            # `\if0` is a common way to comment out a passage.
            self.stream.arguments("{" * len(pair))
            if (pair[0] == pair[1:]) or self._skip_branch(token) == "else":
                self.conditionals.append(True)
            return
        self.stream.arguments({"ifx": "{{", "ifdefined": "{"}.get(token.text, ""))
        self.conditionals.append(False)

    def _skip_branch(self, opening: Token) -> str:
        skipped, depth = [], 0
        for token in self.stream:
            skipped.append(token)
            if token.kind is not Kind.MACRO:
                continue
            if depth == 0 and token.text in ("else", "fi"):
                return token.text
            depth += token.text in self.switches or token.text in _TEX_CONDITIONALS
            depth -= token.text == "fi"
        message = f"\\{opening.text} has no \\fi; the text after it was read all the same"
        self.document.report(opening.origin, "unbalanced", message, "Add \\fi.")
        self.stream.push([token for token in skipped if not token.is_macro(*self.switches)])
        return "fi"
