"""The records gate: every stored record can be read."""

import json

from engine.records.record import record_files, record_homes
from engine.records.reviews import load_reviews
from gates.gate import Control, Gate, Outcome, Target, fingerprints, write_files

_CONTROL = {
    "format": 1,
    "kind": "review",
    "date": "2026-01-01",
    "by": "control",
    "subject": {"file": "main.tex", "sha256": "0" * 64},
    "content": {"text": "Sound."},
}


def _files(target: Target) -> dict[str, str | None]:
    paths = (path for home in record_homes(target.files) for path in record_files(home)[0])
    return fingerprints(paths, target.files)


def _check(target: Target) -> Outcome:
    _, findings = load_reviews(target.files)
    if not findings and not _files(target):
        return Outcome("not-applicable", reason="there are no records")
    return Outcome.of(findings)


def _stored(record: object) -> dict[str, str]:
    return {"records/review/a.json": json.dumps(record)}


RECORDS = Gate(
    id="records",
    scope="commit",
    fails_when="a record cannot be read, or lacks its date, its author or the hash of its subject",
    inputs=_files,
    check=_check,
    control=Control(
        build=lambda folder: write_files(folder, _stored(_CONTROL)),
        spoil=lambda target: write_files(target.root, _stored(_CONTROL | {"date": None})),
        rule="bad-record",
    ),
)
