"""An audit for a person: contradictions first, and the tally last, where the eye lands."""

import posixpath

from app.cli.output import marked, print_findings, say
from app.display import one_line, tally
from app.operations.audit import AuditedClaim, NumberAudit
from engine.findings import counted

_UNSETTLED_SHOWN = 10


def print_audit(audit: NumberAudit, *, every: bool) -> None:
    unsettled = [c for c in audit.claims if c.verdict in ("unsourced", "ambiguous")]
    shown = [claim for claim in audit.claims if claim.verdict == "contradicted"]
    if every:
        shown += [claim for claim in audit.claims if claim.verdict != "contradicted"]
    elif len(unsettled) <= _UNSETTLED_SHOWN:
        shown += unsettled
    for claim in shown:
        _print_claim(claim, audit.root)
    print_findings([finding.under(audit.root) for finding in audit.findings], err=True)
    manuscript = posixpath.normpath(posixpath.join(audit.root, audit.manuscript))
    say(f"\n{one_line(manuscript)}, against {counted(audit.result_files, 'result file')}:")
    counts = (
        marked(v, f"{n} {v}") for v, n in tally({str(v): n for v, n in audit.summary.items()}) if n
    )
    say("  ".join(counts) or "no numbers", styled=True)
    hint = "" if every or len(unsettled) <= _UNSETTLED_SHOWN else " (--all lists every number)"
    say(f"{marked(audit.verdict)}: {audit.reason}{hint}", styled=True)


def _print_claim(claim: AuditedClaim, root: str) -> None:
    # From the current folder, so that a terminal or an editor can open it.
    file = posixpath.normpath(posixpath.join(root, claim.file))
    words = f"{file}:{claim.line}:{claim.column}: prints {claim.printed}"
    words += f", stored {claim.expected}" if claim.expected else ""
    words += f"  [{claim.context}]" if claim.where == "table" else ""
    say(f"{marked(claim.verdict)}  {one_line(words)}", styled=True)
    say(f"    {one_line(claim.reason)}")
