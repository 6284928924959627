"""`[[links]]` in Markdown, with code and comments left out."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from engine.textfile import LineIndex

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

WIKILINK = re.compile(
    r"\[(?<!\\\[)\[([^][|\n]{1,500}(?:\|(?:[^][\n]|\[[^][\n]{0,99}\]){0,500})?)\]\]"
)
_HEADING = re.compile(r"\n {0,3}##[ \t]+(.*)")
_INDENTED_LINK = re.compile(r"\n[ >]{0,40}(?: {4}|\t)[^\n]*\[\[")
_INLINE_OPENER = re.compile(r"\\[\\`]|`+|<!--")
_BLOCK_END = re.compile(r"\n[ \t]*(?:\n|[-*+#]+ |\d+[.)] |\|)")
_LINE_END = re.compile("\n")
_NOT_LINE_END = re.compile(r"[^\n]")


@dataclass(frozen=True, slots=True)
class Link:
    """A link in a field has `field`; one in the body has the `##` heading it stands under.

    `bare` is a slug in a link field, written without brackets.
    """

    target: str
    line: int
    column: int | None = None
    section: str | None = None
    field: str | None = None
    bare: bool = False


@dataclass(frozen=True, slots=True)
class LinkText:
    start: int
    end: int
    target: str
    label: str


def normal(name: str) -> str:
    """A Mac may save `ї` in a file name as two code points."""
    return unicodedata.normalize("NFC", name)


def split_link(inside: str) -> tuple[str, str]:
    """The target and the text to show. In a table the bar has a backslash before it."""
    address, bar, label = inside.partition("|")
    address = address.removesuffix("\\") if bar else address
    return address.partition("#")[0].strip(), label.strip() or address.strip()


def find_link_texts(text: str) -> list[LinkText]:
    return list(_link_texts(hide_code(text))) if "[[" in text else []


def body_links(body: str, first_line: int) -> list[Link]:
    if "[[" not in body:
        return []
    prose = hide_code(body)
    headings = list(_HEADING.finditer(f"\n{prose}"))
    starts = [heading.start() for heading in headings]
    index = LineIndex(prose)
    links = []
    for text in _link_texts(prose):
        line, column = index.locate(text.start)
        above = bisect_right(starts, text.start)
        section = headings[above - 1][1].rstrip("# \t") if above else None
        links.append(Link(text.target, first_line + line - 1, column, section))
    return links


def _link_texts(prose: str) -> Iterator[LinkText]:
    for match in WIKILINK.finditer(prose):
        target, label = split_link(match[1])
        if target:
            yield LinkText(match.start(), match.end(), target, label)


def hide_code(text: str) -> str:
    """Blank out code and HTML comments, keeping every offset."""
    # The Markdown parser costs more than all the rest of a page, so it runs only when needed.
    if "```" in text or "~~~" in text or _INDENTED_LINK.search(f"\n{text}"):
        lines = text.split("\n")
        for token in _block_parser().parse(text):
            if token.type in ("fence", "code_block") and token.map:
                start, end = token.map
                lines[start:end] = [" " * len(line) for line in lines[start:end]]
        text = "\n".join(lines)
    if "`" not in text and "<!--" not in text:
        return text
    pieces, done = [], 0
    for start, end in _inline_spans(text):
        pieces += [text[done:start], _NOT_LINE_END.sub(" ", text[start:end])]
        done = end
    return "".join([*pieces, text[done:]])


def _inline_spans(text: str) -> Iterator[tuple[int, int]]:
    position = block_end = 0
    last_comment_end = text.rfind("-->")
    while opener := _INLINE_OPENER.search(text, position):
        position = opener.end()
        lead = text[text.rfind("\n", 0, opener.start()) + 1 : opener.start()].lstrip()
        if position > block_end:
            found = (_LINE_END if lead.startswith("#") else _BLOCK_END).search(text, position)
            block_end = found.start() if found else len(text)
        if opener[0] == "<!--" and position - 2 <= last_comment_end:
            # Only a comment that opens its line may run on over paragraphs.
            if (end := text.find("-->", position - 2, block_end if lead else None)) >= 0:
                position = end + len("-->")
                yield opener.start(), position
        elif opener[0][0] == "`":
            closing = re.compile(f"(?<!`){opener[0]}(?!`)")
            if closer := closing.search(text, position, block_end):
                position = closer.end()
                yield opener.start(), position


@cache
def _block_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").disable(["inline", "text_join"])
