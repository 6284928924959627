"""Review records: one critic's opinion each, gathered by the passage they are about."""

import datetime
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ValidationError

from engine.findings import Finding
from engine.records.record import StoredRecord, SubjectState, load_records
from engine.validation import located
from engine.workspace.root import relative


class ReviewContent(BaseModel):
    """`verdict` is None when the critic gave no usable answer."""

    text: str
    verdict: str | None = None
    family: str | None = None
    illustration: bool = False


class Opinion(ReviewContent):
    by: str
    date: datetime.date
    record: str


@dataclass(frozen=True, slots=True)
class Review:
    """Every opinion on one version of one passage."""

    file: str
    sha256: str
    label: str | None
    line: int | None
    excerpt: str | None
    state: SubjectState
    disagreement: bool
    opinions: list[Opinion]


def load_reviews(root: Path) -> tuple[list[Review], list[Finding]]:
    groups: dict[tuple[object, ...], list[tuple[StoredRecord, Opinion]]] = defaultdict(list)
    records, findings = load_records(root)
    for stored in sorted(records, key=lambda s: (s.record.date, s.record.by)):
        record = stored.record
        if record.kind != "review":
            continue
        try:
            content = ReviewContent.model_validate(record.content)
        except ValidationError as error:
            findings.append(located(error).finding("bad-record", stored.file))
            continue
        opinion = Opinion(**dict(content), by=record.by, date=record.date, record=stored.file)
        passage = (stored.subject_path, record.subject.sha256, record.subject.label)
        groups[passage].append((stored, opinion))
    reviews = [_review(group, root) for group in groups.values()]
    reviews.sort(key=lambda r: (not r.disagreement, r.state != "current", r.file, r.line or 0))
    return reviews, findings


def _review(group: list[tuple[StoredRecord, Opinion]], root: Path) -> Review:
    first = group[0][0]
    subject = first.record.subject
    opinions = [opinion for _, opinion in group]
    verdicts = {opinion.verdict.casefold() for opinion in opinions if opinion.verdict}
    return Review(
        file=relative(first.subject_path, root),
        sha256=subject.sha256,
        label=subject.label,
        line=subject.line,
        excerpt=subject.excerpt,
        state=first.subject_state(),
        disagreement=len(verdicts) > 1,
        opinions=opinions,
    )
