"""A whole wiki in memory, and how a name finds its page."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

from engine.errors import InputError
from engine.findings import Finding
from engine.wiki.edges import CITATIONS_FILE, EDGES_FILE, EdgeRow, read_rows
from engine.wiki.links import Link, normal
from engine.wiki.pages import Page, read_page
from engine.wiki.schema import OWN_SCHEMA, Schema, allows, load_schema
from engine.workspace.root import real
from engine.workspace.walk import link_fault

NOT_PAGE_FOLDERS = ("graph", "outputs", "canvases")


@dataclass
class Wiki:
    """`findings` are the faults met in reading. Lint adds the rest."""

    root: Path
    schema: Schema
    pages: dict[str, Page] = field(default_factory=dict)
    edges: list[EdgeRow] = field(default_factory=list)
    citations: list[EdgeRow] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    @cached_property
    def by_slug(self) -> dict[str, list[Page]]:
        pages = defaultdict(list)
        for page in self.pages.values():
            pages[page.slug].append(page)
        return dict(pages)

    def counts(self) -> dict[str, int]:
        return dict(Counter(page.type for page in self.pages.values()))

    def resolve(self, target: str) -> list[Page]:
        """The pages that a slug or an id names: none if broken, several if ambiguous."""
        exact = normal(target)
        for name in (exact, exact.removesuffix(".md").removeprefix("wiki/")):
            if name in self.pages:
                return [self.pages[name]]
            if name in self.by_slug:
                return self.by_slug[name]
        return []

    def link_types(self, page: Page, link: Link) -> list[str]:
        """The page types that this link's field may point at. Empty means any."""
        page_type = self.schema.types.get(page.type)
        spec = page_type.fields.get(link.field) if page_type and link.field else None
        return spec.to if spec else []

    def targets(self, page: Page, link: Link) -> list[Page]:
        """Like `resolve`, but a link field prefers pages of its own type."""
        found = self.resolve(link.target)
        if len(found) < 2:
            return found
        types = self.link_types(page, link)
        return [target for target in found if allows(types, target.type)] or found

    def ends(self, row: EdgeRow, key: str) -> list[Page]:
        """The pages that a row's `from` or `to` names, preferring the types its edge allows."""
        found = self.resolve(row.text(key))
        if len(found) < 2 or not (edge_type := self.schema.edges.get(row.text("type"))):
            return found
        types = edge_type.endpoints.from_ if key == "from" else edge_type.endpoints.to
        return [page for page in found if allows(types, page.type)] or found

    def links(self) -> Iterator[tuple[Page, Link, Page]]:
        for page in self.pages.values():
            for link in page.links:
                for target in self.targets(page, link):
                    yield page, link, target

    def page(self, name: str) -> Page:
        found = self.resolve(name)
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError(f"'{name}' is ambiguous: {' or '.join(page.id for page in found)}")
        close = get_close_matches(name, self.pages, n=3, cutoff=0.6)
        fix = f"Did you mean {' or '.join(close)}?" if close else "Try `zvirka wiki search`."
        raise InputError(f"no page '{name}'", fix=fix)


def load_wiki(root: Path) -> Wiki:
    root = real(root)
    wiki = Wiki(root, load_schema(root))
    wiki.findings += wiki.schema.findings
    for path in page_files(root, wiki.findings):
        page = read_page(path, wiki.schema.types.get(path.parent.name))
        if page.id in wiki.pages:
            message = f"has the same id as {wiki.pages[page.id].file}; not read"
            wiki.findings.append(Finding("duplicate-id", "error", message, page.file))
            continue
        wiki.pages[page.id] = page
        if page.fault:
            wiki.findings.append(page.fault)
    wiki.edges, edge_faults = read_rows(root, EDGES_FILE)
    wiki.citations, citation_faults = read_rows(root, CITATIONS_FILE)
    wiki.findings += edge_faults + citation_faults
    return wiki


def source_files(root: Path) -> list[Path]:
    """Every file that `load_wiki` reads."""
    schema = sorted((root / OWN_SCHEMA).glob("*.yaml"))
    return [*page_files(root, []), root / EDGES_FILE, root / CITATIONS_FILE, *schema]


def page_files(root: Path, findings: list[Finding]) -> Iterator[Path]:
    top = root / "wiki"
    if not top.is_dir():
        if top.is_symlink() and (fault := link_fault(top, root)):
            findings.append(replace(fault, severity="error"))
        return
    if not real(top).is_relative_to(root):
        message = f"wiki/ is a link, and was read from {top.readlink()}"
        findings.append(Finding("outside-folder", "info", message, "wiki"))
    for folder in _entries(top, root, findings):
        if folder.name not in NOT_PAGE_FOLDERS and folder.is_dir():
            for entry in _entries(top / folder.name, root, findings):
                if entry.name.lower().endswith(".md") and not entry.is_dir():
                    yield Path(entry.path)


def _entries(folder: Path, root: Path, findings: list[Finding]) -> Iterator[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as scan:
            entries = sorted(scan, key=lambda entry: entry.name)
    except OSError as error:
        name = folder.relative_to(root).as_posix()
        findings.append(Finding("unreadable", "error", f"cannot be read: {error.strerror}", name))
        return
    for entry in entries:
        if entry.name.startswith("."):
            continue
        if entry.is_symlink() and (fault := link_fault(Path(entry.path), root)):
            findings.append(fault)
        else:
            yield entry
