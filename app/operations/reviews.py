"""Stored opinions."""

from pathlib import Path

from app.operations.base import Result, enter
from engine.findings import Finding
from engine.records.reviews import Review, load_reviews


class Reviews(Result):
    reviews: list[Review]
    findings: list[Finding]


def list_reviews(start: Path) -> Reviews:
    root, recovered = enter(start, required=False)
    reviews, findings = load_reviews(root)
    return Reviews(reviews=reviews, findings=recovered + findings)
