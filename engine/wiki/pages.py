"""One page: front matter, body and links. A faulty page is still a page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from engine import yamltext
from engine.errors import InputError
from engine.findings import Finding
from engine.textfile import MEGABYTE, read_text
from engine.wiki.links import WIKILINK, Link, body_links, normal, split_link
from engine.wiki.schema import FieldSpec, PageType
from engine.workspace.root import readable

MAX_PAGE_BYTES = 4 * MEGABYTE
_OPENING = re.compile(r"\s*?^---[ \t]*(?:\n|\Z)", re.MULTILINE)
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.MULTILINE)


@dataclass(slots=True, eq=False)
class Page:
    """`fault` is why it could not be read in full. Its fields are then not checked."""

    type: str
    slug: str
    file: str
    fields: dict[str, Any] = field(default_factory=dict)
    field_lines: dict[str, int] = field(default_factory=dict)
    body: str = ""
    links: list[Link] = field(default_factory=list)
    fault: Finding | None = None

    @property
    def id(self) -> str:
        return f"{self.type}/{self.slug}"

    @property
    def title(self) -> str:
        return str(self.fields.get("title") or self.fields.get("name") or self.slug)


def read_page(path: Path, page_type: PageType | None) -> Page:
    folder, name = readable(path.parent.name), readable(path.name)
    page = Page(normal(folder), normal(Path(name).stem), f"wiki/{folder}/{name}")
    try:
        decoded = read_text(path, MAX_PAGE_BYTES)
    except InputError as error:
        page.fault = error.finding("unreadable", page.file)
        return page
    _parse(page, decoded.text, page_type)
    if line := decoded.first_bad_line:
        fix = "Save the page as UTF-8."
        page.fault = Finding("encoding", "error", decoded.guess, page.file, line, fix=fix)
    return page


def _parse(page: Page, text: str, page_type: PageType | None) -> None:
    body_start = 0
    try:
        opening = _OPENING.match(text)
        closing = opening and _CLOSING.search(text, opening.end())
        if opening and closing:
            body_start = closing.end()
            first_line = text.count("\n", 0, opening.end()) + 1
            mapping = yamltext.load_mapping(text[opening.end() : closing.start()], first_line)
            _take_fields(page, mapping, page_type.fields if page_type else {})
        elif opening:
            fix = "End the front matter with a line of three dashes."
            raise InputError("the front matter is never closed", line=1, fix=fix)
        elif page_type:
            fix = "Start the page with its fields, between two lines of three dashes."
            raise InputError("no front matter", line=1, fix=fix)
    except InputError as error:
        advisory = page_type is not None and page_type.advisory
        page.fault = error.finding("front-matter", page.file, "warning" if advisory else "error")
    page.body = text[body_start:]
    page.links += body_links(page.body, text.count("\n", 0, body_start) + 1)


def _take_fields(page: Page, mapping: yamltext.Mapping, specs: dict[str, FieldSpec]) -> None:
    page.field_lines = mapping.lines
    for name, raw in mapping.values.items():
        spec = specs.get(name)
        value = page.fields[name] = _typed(raw, spec)
        page.links += _field_links(value, spec, name, mapping.lines.get(name, 1))


def _field_links(value: Any, spec: FieldSpec | None, name: str, line: int) -> Iterator[Link]:
    if isinstance(value, list):
        for item in value:
            yield from _field_links(item, spec, name, line)
    elif isinstance(value, dict):
        inner = (spec.fields or spec.item) if spec else {}
        for key, item in value.items():
            yield from _field_links(item, inner.get(key), name, line)
    elif isinstance(value, str):
        targets = [split_link(inside)[0] for inside in WIKILINK.findall(value)]
        yield from (Link(target, line, field=name) for target in targets if target)
        if not targets and spec and spec.is_link and value.strip():
            yield Link(value.strip(), line, field=name, bare=True)


def _typed(value: Any, spec: FieldSpec | None) -> Any:
    """Give a value the type that the schema names. One that does not fit is kept for lint."""
    if spec is None:
        return _link_or(value, yamltext.natural(value))
    if spec.is_link and isinstance(value, list):
        if _is_unquoted_link(value):
            link = _link_or(value, value)
            return link if spec.type == "link" else [link]
        return [_link_or([item] if _is_one_word(item) else item, item) for item in value]
    if spec.type == "object" and isinstance(value, dict):
        return {name: _typed(item, spec.fields.get(name)) for name, item in value.items()}
    if spec.item and isinstance(value, list):
        return [_typed(item, FieldSpec(type="object", fields=spec.item)) for item in value]
    if spec.type in ("int", "float", "bool", "list_int", "list_object"):
        return yamltext.natural(value)
    return value


def _is_one_word(value: Any) -> bool:
    return isinstance(value, list) and len(value) == 1 and isinstance(value[0], str)


def _is_unquoted_link(value: Any) -> bool:
    """YAML reads `[[a]]` as a list in a list."""
    return isinstance(value, list) and len(value) == 1 and _is_one_word(value[0])


def _link_or(value: Any, otherwise: Any) -> Any:
    if _is_unquoted_link(value) and isinstance(value[0][0], yamltext.Plain):
        return f"[[{value[0][0]}]]"
    return otherwise
