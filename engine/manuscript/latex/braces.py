"""Finding the brace that does not balance, and mending it so that the rest can be read."""

from engine.manuscript.document import Document
from engine.manuscript.latex.tokens import Kind, Token


def balance(tokens: list[Token], document: Document) -> list[Token]:
    unclosed, unopened = _unmatched(tokens, blame_environments=False)
    if unclosed or unopened:
        tokens = _without_unread_braces(tokens)
        unclosed, unopened = _unmatched(tokens, blame_environments=False)
    if unclosed:
        # The brace left over is the outermost. One that outlives its environment is likelier.
        blamed, stray = _unmatched(tokens, blame_environments=True)
        if len(blamed) == len(unclosed) and stray == unopened:
            unclosed = blamed
    if not unclosed and not unopened:
        return tokens
    for indexes, message in ((unclosed, "{ is never closed"), (unopened, "} closes nothing")):
        for index in sorted(indexes)[:5]:
            fix = "Balance the braces. Numbers near here may be misread until you do."
            document.report(tokens[index].origin, "unbalanced", f"this {message}", fix)
    return _mended(tokens, unclosed, unopened)


def _without_unread_braces(tokens: list[Token]) -> list[Token]:
    """Braces need not balance after the document's end, or after `\\iffalse`."""
    kept, is_skipped = [], False
    for token in tokens:
        is_skipped = token.is_macro("iffalse") or (is_skipped and not token.is_macro("else", "fi"))
        if not (is_skipped and token.kind in (Kind.OPEN, Kind.CLOSE)):
            kept.append(token)
        if token[:2] == (Kind.END, "document") and not is_skipped:
            break
    return tokens if is_skipped else kept


def _unmatched(tokens: list[Token], *, blame_environments: bool) -> tuple[set[int], set[int]]:
    braces: list[int] = []
    environments: list[int] = []
    unclosed, unopened = set(), set()
    for index, token in enumerate(tokens):
        if token.kind is Kind.OPEN:
            braces.append(index)
        elif token.kind is Kind.CLOSE and not braces:
            unopened.add(index)
        elif token.kind is Kind.CLOSE:
            opened = braces.pop()
            while environments and environments[-1] > opened:
                environments.pop()
        elif token.kind is Kind.BEGIN and blame_environments:
            environments.append(index)
        elif (
            token.kind is Kind.END and environments and tokens[environments[-1]].text == token.text
        ):
            begun = environments.pop()
            while braces and braces[-1] > begun:
                unclosed.add(braces.pop())
    return unclosed | set(braces), unopened


def _mended(tokens: list[Token], unclosed: set[int], unopened: set[int]) -> list[Token]:
    """An open brace is closed where its line or table cell ends."""
    mended: list[Token] = []
    owed: list[int] = []
    depth = 0
    for index, token in enumerate(tokens):
        ends_line = token.text == "\n" or token.kind in (Kind.PARAGRAPH, Kind.ALIGN, Kind.END)
        if ends_line or token.is_macro("\\") or token.kind is Kind.CLOSE:
            while owed and owed[-1] == depth:
                mended.append(Token(Kind.CLOSE, "}", token.origin))
                owed.pop()
        if index in unclosed:
            owed.append(depth)
        elif index in unopened:
            continue
        else:
            depth += (token.kind is Kind.OPEN) - (token.kind is Kind.CLOSE)
        mended.append(token)
    return mended + [Token(Kind.CLOSE, "}", tokens[-1].origin)] * len(owed)
