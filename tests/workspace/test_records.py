import datetime
import json

import pytest

from engine.records.record import Record, add_record, load_records
from engine.records.reviews import load_reviews
from engine.textfile import sha256
from engine.workspace.transaction import transaction

TEXT = "  [bold]Так[/bold],\n\n\tverbatim \u2028 "


def review(by="one", verdict="TRUE", file="a.tex", **more):
    subject = {"file": file, "sha256": sha256(b"v1"), **more}
    content = {"text": TEXT, "verdict": verdict}
    return Record(
        format=1,
        kind="review",
        date=datetime.date(2026, 1, 2),
        by=by,
        subject=subject,
        content=content,
    )


def store(root, *records, home="."):
    with transaction(root) as changes:
        return [add_record(changes, record, home) for record in records]


def test_a_record_comes_back_verbatim_and_goes_stale(folder):
    root = folder({"zvirka.yaml": "", "tracks/t/a.tex": "v1"})
    (name,) = store(root, review(), home="tracks/t")
    assert name.startswith("tracks/t/records/review/2026-01-02-")
    (found,), findings = load_reviews(root)
    assert (found.file, found.state, found.opinions[0].text, findings) == (
        "tracks/t/a.tex",
        "current",
        TEXT,
        [],
    )
    folder({"tracks/t/a.tex": "v2"})
    assert load_reviews(root)[0][0].state == "changed"


def test_opinions_gather_by_passage_with_disagreements_first(folder):
    root = folder({"a.tex": "v1"})
    agreed = [
        review("one", "GAP", label="a"),
        review("two", "gap", label="a"),
        review("3", None, label="a"),
    ]
    store(root, *agreed, review("one", "TRUE", label="b"), review("two", "FALSE", label="b"))
    reviews, _ = load_reviews(root)
    assert [(r.label, r.disagreement, len(r.opinions)) for r in reviews] == [
        ("b", True, 2),
        ("a", False, 3),
    ]


def test_a_subject_outside_is_not_read(folder, tmp_path):
    (tmp_path / "a.tex").write_text("v1")
    root = folder()
    store(root, review(file="../a.tex"))
    assert load_reviews(root)[0][0].state == "missing"


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"format": 2}, "newer"), ({"by": ""}, "by:"), ({"content": {}}, "text:"), (None, "not JSON")],
)
def test_a_bad_record_is_one_finding(folder, change, cause):
    data = json.dumps(review().model_dump(mode="json") | change) if change else "{"
    root = folder({"records/review/bad.json": data})
    store(root, review())
    reviews, (finding,) = load_reviews(root)
    assert (len(reviews), finding.place) == (1, "records/review/bad.json:1")
    assert cause in finding.message


def test_unknown_kinds_and_fields_are_kept(folder):
    data = review().model_dump(mode="json") | {"kind": "approval", "extra": 1}
    (stored,), findings = load_records(folder({"records/approval/a.json": json.dumps(data)}))
    assert (stored.record.model_dump()["extra"], findings) == (1, [])
