"""Links: broken, ambiguous, lacking their reverse, and pages that nothing links to."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath

from engine.findings import Finding
from engine.wiki.links import Link, normal
from engine.wiki.pages import Page
from engine.wiki.schema import ANY, LinkPlace, ReverseRule, allows
from engine.wiki.wiki import Wiki
from engine.workspace.walk import list_files


def check_links(wiki: Wiki) -> Iterator[Finding]:
    attachments: set[str] | None = None
    slugs = {slug.casefold(): slug for slug in wiki.by_slug}
    for page in wiki.pages.values():
        # A body link is reported once a page, however often it is repeated.
        distinct = {(link.target, link.field): link for link in reversed(page.links)}
        for link in distinct.values():
            targets = wiki.targets(page, link)
            if not targets and not link.bare:
                attachments = _attachments(wiki) if attachments is None else attachments
                if normal(PurePosixPath(link.target).name) in attachments:
                    continue
            if fault := _fault(wiki, page, link, targets, slugs):
                rule, message, fix = fault
                yield Finding(
                    rule, "warning", message, page.file, link.line, link.column, fix, link.target
                )


def _attachments(wiki: Wiki) -> set[str]:
    """Pictures and the like, which Obsidian embeds with the same brackets."""
    files = list_files(wiki.root / "wiki", lambda name: not name.lower().endswith(".md")).files
    return {normal(path.name) for path in files}


def _fault(
    wiki: Wiki, page: Page, link: Link, targets: list[Page], slugs: dict[str, str]
) -> tuple[str, str, str] | None:
    if not targets:
        alike = slugs.get(link.target.casefold())
        fix = f"Write '{alike}': letter case counts." if alike else "Correct it, or add the page."
        if link.bare:
            return "broken-field", f"'{link.field}' names '{link.target}', which is no page", fix
        return "broken-link", f"[[{link.target}]] points at no page", fix
    if len(targets) > 1:
        ids = " or ".join(target.id for target in targets)
        fix = f"Name the folder too, as in [[{targets[0].id}]]."
        return "ambiguous-link", f"[[{link.target}]] is ambiguous: {ids}", fix
    types = wiki.link_types(page, link)
    if not allows(types, targets[0].type):
        message = f"'{link.field}' takes {' or '.join(types)}, but names {targets[0].id}"
        return "wrong-link-type", message, "Move the link to the body, or to a field of its type."
    return None


def check_reverse_links(wiki: Wiki) -> Iterator[Finding]:
    rules: dict[str, list[ReverseRule]] = defaultdict(list)
    for rule in wiki.schema.reverse_rules:
        rules[rule.forward.kind].append(rule)
    present = {(page, link.field, target) for page, link, target in wiki.links()}
    reported = set()
    for page, link, edge_type, target in _forward_links(wiki):
        if target.type in wiki.schema.terminal or target.fault or target is page:
            continue
        for rule in rules[page.type]:
            reverse = (target, rule.reverse.frontmatter_field, page)
            if (
                _stands_at(rule.forward, link, edge_type)
                and allows(rule.forward.target, target.type)
                and reverse not in present
                and reverse not in reported
                and not _in_records(target, rule.reverse.frontmatter_field, page)
            ):
                reported.add(reverse)
                yield _missing_reverse(page, link, target, rule.reverse)


def _forward_links(wiki: Wiki) -> Iterator[tuple[Page, Link, str | None, Page]]:
    for page in wiki.pages.values():
        for link in page.links:
            if len(targets := wiki.targets(page, link)) == 1:
                yield page, link, None, targets[0]
    for row in wiki.edges:
        sources, targets = wiki.ends(row, "from"), wiki.ends(row, "to")
        if len(sources) == len(targets) == 1 and row.text("type"):
            yield sources[0], Link(targets[0].slug, 1), row.text("type"), targets[0]


def _stands_at(place: LinkPlace, link: Link, edge_type: str | None) -> bool:
    if edge_type or place.edge_type:
        return edge_type == place.edge_type
    if link.field or place.frontmatter_field:
        return link.field == place.frontmatter_field
    section = place.body_section or ANY
    return section == ANY or section.casefold() == (link.section or "").casefold()


def _in_records(target: Page, field: str | None, page: Page) -> bool:
    """A reverse made by `append_record` is an object in a list, which names the page."""
    items = target.fields.get(field or "")
    return isinstance(items, list) and any(
        name in item.values()
        for item in items
        if isinstance(item, dict)
        for name in (page.slug, page.id)
    )


def _missing_reverse(page: Page, link: Link, target: Page, reverse: LinkPlace) -> Finding:
    if reverse.frontmatter_field:
        fix = f"Add {page.slug} to '{reverse.frontmatter_field}' in {target.file}."
    else:
        fix = f"Add `- [[{page.slug}]]` under `## {reverse.body_section}` in {target.file}."
    message = f"links to {target.id}, which does not link back"
    return Finding(
        "missing-reverse", "warning", message, page.file, link.line, link.column, fix, target.id
    )


def check_orphans(wiki: Wiki) -> Iterator[Finding]:
    linked = {target for page, _, target in wiki.links() if target is not page}
    for page in wiki.pages.values():
        if page not in linked:
            fix = f"Link to [[{page.slug}]] from a related page."
            yield Finding("orphan", "info", "no page links here", page.file, fix=fix)
