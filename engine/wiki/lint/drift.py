"""What a wiki holds beyond its schema. It is kept, and reported once however often it occurs."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from engine.findings import Finding, counted
from engine.wiki.pages import Page
from engine.wiki.schema import OWN_SCHEMA
from engine.wiki.wiki import Wiki

_DECLARE = f"To have it checked, declare it in {OWN_SCHEMA}/entities.yaml."


def check_drift(wiki: Wiki) -> Iterator[Finding]:
    for name, count in wiki.counts().items():
        if name not in wiki.schema.types:
            message = f"the page type '{name}' ({counted(count, 'page')}) is not in the schema"
            alike = [known for known in wiki.schema.types if known.lower() == name.lower()]
            fix = f"Rename the folder to '{alike[0]}': letter case counts." if alike else _DECLARE
            yield Finding("unknown-type", "info", message, f"wiki/{name}", fix=fix)

    holders: dict[str, list[Page]] = defaultdict(list)
    for page in wiki.pages.values():
        if page_type := wiki.schema.types.get(page.type):
            for name in page.fields.keys() - page_type.fields.keys():
                holders[name].append(page)
    for name, pages in sorted(holders.items()):
        spread = Counter(page.type for page in pages)
        where = ", ".join(f"{count} in {folder}" for folder, count in spread.items())
        message = f"the field '{name}' is not in the schema ({where})"
        line = pages[0].field_lines.get(name)
        yield Finding("unknown-field", "info", message, pages[0].file, line, fix=_DECLARE)
