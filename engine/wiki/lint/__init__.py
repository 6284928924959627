"""The wiki's health. A check is a function from a loaded wiki to findings."""

from engine.findings import Finding, worst_first
from engine.wiki.lint.drift import check_drift
from engine.wiki.lint.edges import check_edges
from engine.wiki.lint.fields import check_fields
from engine.wiki.lint.links import check_links, check_orphans, check_reverse_links
from engine.wiki.wiki import Wiki

CHECKS = (check_fields, check_drift, check_links, check_reverse_links, check_orphans, check_edges)


def lint(wiki: Wiki) -> list[Finding]:
    return worst_first([*wiki.findings, *(found for check in CHECKS for found in check(wiki))])
