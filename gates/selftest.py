"""Proving that a gate can fail."""

import tempfile
from pathlib import Path
from typing import Literal

from engine.errors import ZvirkaError
from engine.workspace.root import real
from gates.gate import Gate

ControlResult = Literal["refused", "missed", "not-run"]


def run_control(gate: Gate) -> tuple[ControlResult, str | None]:
    """The result, and the reason where it is not `refused`."""
    with tempfile.TemporaryDirectory(prefix="zvirka-control-") as scratch:
        try:
            target = gate.control.build(real(Path(scratch)))
            sound = gate.run(target)
            gate.control.spoil(target)
        except (ZvirkaError, OSError) as error:
            return "not-run", str(error)
        spoilt = gate.run(target)
    if "not-run" in (sound.verdict, spoilt.verdict):
        return "not-run", sound.reason or spoilt.reason
    # A gate that refuses everything proves nothing by refusing its control.
    if sound.verdict != "pass":
        return "missed", f"the verdict on the sound input was {sound.verdict}"
    if spoilt.verdict != "fail" or all(f.rule != gate.control.rule for f in spoilt.findings):
        return "missed", f"the bad input did not fail with {gate.control.rule}"
    return "refused", None
