"""Each page's front matter against its type."""

from collections.abc import Iterator

from engine.findings import Finding, Severity
from engine.wiki.lint.values import Validator
from engine.wiki.wiki import Wiki


def check_fields(wiki: Wiki) -> Iterator[Finding]:
    validators: dict[str, Validator] = {}
    for page in wiki.pages.values():
        page_type = wiki.schema.types.get(page.type)
        if page_type is None or page.fault:
            continue
        if page.type not in validators:
            validators[page.type] = Validator(page_type.fields)
        for misfit in validators[page.type].misfits(page.fields):
            # AutoSci does not check types, so its users' wikis must not fail on them.
            lenient = page_type.advisory or misfit.rule == "bad-type"
            severity: Severity = "warning" if lenient else "error"
            line = page.field_lines.get(misfit.field, 1)
            fix = f"Set '{misfit.field}' in the front matter."
            yield Finding(misfit.rule, severity, misfit.message, page.file, line, fix=fix)
