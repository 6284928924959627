"""The numbers gate: a track's manuscript agrees with its stored results."""

from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import InputError
from engine.findings import Finding, Severity, counted, has_error, worst_first
from engine.manuscript.reading import choose_manuscript
from engine.workspace.root import relative
from engine.workspace.tracks import Track
from engine.workspace.walk import list_files
from gates.gate import (
    Control,
    Fingerprints,
    Gate,
    GateVerdict,
    Outcome,
    Target,
    fingerprints,
    write_files,
)

if TYPE_CHECKING:
    from engine.evidence.audit import Audit, Audited

_TABLE = r"""\documentclass{article}\begin{document}\begin{tabular}{lcc}
Method & Bias & MSE \\ \hline OLS & 0.012 & 0.318 \\ PMM2 & 0.009 & %s
\end{tabular}\end{document}"""
_RESULTS = "method,bias,mse\nOLS,0.0121,0.3184\nPMM2,0.0087,0.1932\n"


def severity_of(audited: "Audited") -> Severity | None:
    judgement = audited.judgement
    if judgement.verdict == "contradicted":
        return "warning" if judgement.is_slip else "error"
    return "info" if judgement.verdict in ("unsourced", "ambiguous") else None


def outcome_of(audit: "Audit", folder: Path, root: Path) -> Outcome:
    """The verdict on an audit of `folder`, with its files named from `root`."""
    summary = audit.summary()
    unsettled = summary["ambiguous"] + summary["unsourced"]
    verdict: GateVerdict
    if summary["contradicted"]:
        verdict, reason = "fail", f"{counted(summary['contradicted'], 'number')} contradicted"
    elif has_error(audit.findings):
        verdict, reason = "ask", "part of the input could not be read"
    elif unsettled:
        verdict, reason = "ask", f"{counted(unsettled, 'number')} not tied to a stored result"
    elif confirmed := summary["supported"] + summary["derived"]:
        verdict, reason = "pass", f"{counted(confirmed, 'number')} confirmed"
    else:
        verdict, reason = "not-applicable", "the manuscript prints no result"
    findings = [*audit.findings, *filter(None, map(_finding, audit.claims))]
    return Outcome(
        verdict,
        worst_first(finding.under(relative(folder, root)) for finding in findings),
        reason,
        {str(name): count for name, count in summary.items()},
        [folder / source.name for source in audit.document.sources.files],
    )


def _finding(audited: "Audited") -> Finding | None:
    claim, judgement = audited.claim, audited.judgement
    if (severity := severity_of(audited)) is None:
        return None
    fix = judgement.expected and f"Print {judgement.expected}, or store the run that gave this."
    message = f"prints {claim.printed}: {judgement.reason}"
    return Finding(judgement.verdict, severity, message, claim.file, claim.line, claim.column, fix)


def _track(target: Target) -> Track:
    if target.track is None:
        raise InputError("the numbers gate needs a track")
    return target.track


def _inputs(target: Target) -> Fingerprints:
    from engine.results.discover import READERS, result_files

    track = _track(target)
    results = [p for p in result_files(track.folder).files if p.suffix.lower() in READERS]
    manuscript, _ = choose_manuscript(track)
    # Any of these may be pulled in, also one that is missing today.
    parts = list_files(track.folder, lambda name: name.lower().endswith(".tex")).files
    files = fingerprints([manuscript, *parts, *results], target.root)
    return {"(manuscript)": relative(manuscript, track.folder), **files}


def _check(target: Target) -> Outcome:
    from engine.evidence.audit import audit_numbers

    track = _track(target)
    manuscript, notes = choose_manuscript(track)
    audit = audit_numbers(manuscript, track.folder)
    audit.findings += notes
    return outcome_of(audit, track.folder, target.root)


def _build(folder: Path) -> Target:
    write_files(folder, {"main.tex": _TABLE % "0.193", "results.csv": _RESULTS})
    return Target(folder, Track("control", folder))


NUMBERS = Gate(
    id="numbers",
    scope="track",
    fails_when="a printed number differs from the stored result that it stands for",
    inputs=_inputs,
    check=_check,
    control=Control(
        build=_build,
        spoil=lambda target: write_files(target.root, {"main.tex": _TABLE % "0.139"}),
        rule="contradicted",
    ),
)
