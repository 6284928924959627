"""One aligned line a gate, with detail only where it is needed."""

from app.cli.output import print_findings, print_status, severity_counts
from app.operations.gates import Checked, SelfTested

_WIDTHS = (8, len("not-applicable"))


def verdicts(result: Checked, *, every: bool) -> None:
    print_findings(result.findings, err=True)
    for gate in result.gates:
        detail = gate.reason or (severity_counts(gate.findings) if gate.findings else None)
        print_status(gate.verdict or "not-run", gate.id, detail, _WIDTHS)
        shown = [f for f in gate.findings if every or f.severity == "error"]
        print_findings(shown, indent="    ")


def controls(result: SelfTested) -> None:
    for gate in result.gates:
        print_status(gate.control, gate.id, gate.reason, _WIDTHS)
