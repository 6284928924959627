"""The number audit: every printed number of one manuscript against one folder's results."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from engine.evidence.alignment import align
from engine.evidence.compare import stored_ranges
from engine.evidence.judging import Opinion
from engine.evidence.pivot import Store
from engine.evidence.sightings import AXIS_NAMES
from engine.evidence.verdicts import CONFIRMED, VERDICTS, Judgement, Verdict
from engine.findings import Finding, counted, worst_first
from engine.manuscript.claims import Claim, PrintedTable
from engine.manuscript.document import Document
from engine.manuscript.extract import extract_claims
from engine.manuscript.reading import read_manuscript
from engine.results.cube import Cube, make_cubes
from engine.results.discover import read_results
from engine.results.sheet import Cell

_CANDIDATES_SHOWN = 3
# When one typed number is printed in several places, the first of these speaks for it.
_PRECEDENCE: tuple[Verdict, ...] = ("contradicted", *CONFIRMED, "ambiguous", "unsourced", "ignored")


@dataclass(frozen=True, slots=True)
class Audited:
    claim: Claim
    judgement: Judgement


@dataclass
class Audit:
    """`findings` are the faults met in reading the manuscript and the results."""

    document: Document
    claims: list[Audited]
    findings: list[Finding]
    result_files: int

    def summary(self) -> dict[Verdict, int]:
        counts = Counter(audited.judgement.verdict for audited in self.claims)
        return {verdict: counts[verdict] for verdict in VERDICTS}


def audit_numbers(manuscript: Path, root: Path) -> Audit:
    document = read_manuscript(manuscript, root)
    claims = extract_claims(document)
    results = read_results(root)
    cubes = make_cubes(results.sheets)
    judgements = {
        claim: Judgement("ignored", claim.ignored) for claim in claims.all if claim.ignored
    }
    # Stored values may be as large as a float can be.
    with np.errstate(all="ignore"):
        aligned, notes = _align_tables(claims.tables, [Store(cube) for cube in cubes])
    judgements |= aligned
    judgements |= _by_digits([c for c in claims.all if c not in judgements], cubes, results.unread)
    by_place: dict[tuple[str, int, int], Audited] = {}
    for claim in claims.all:
        place, audited = (claim.file, claim.line, claim.column), Audited(claim, judgements[claim])
        by_place[place] = min(
            by_place.get(place, audited),
            audited,
            key=lambda a: _PRECEDENCE.index(a.judgement.verdict),
        )
    order = {source.name: index for index, source in enumerate(document.sources.files)}
    ordered = [by_place[place] for place in sorted(by_place, key=lambda p: (order[p[0]], *p[1:]))]
    return Audit(
        document,
        ordered,
        worst_first(document.findings + results.findings + notes),
        len(results.sheets),
    )


def _align_tables(
    tables: list[PrintedTable], stores: list[Store]
) -> tuple[dict[Claim, Judgement], list[Finding]]:
    opinions: dict[Claim, tuple[PrintedTable, Opinion]] = {
        table.entries[place]: (table, opinion)
        for table in tables
        for place, opinion in align(table, stores).items()
    }
    printed_in: dict[Cell, PrintedTable] = {
        cell: table
        for table, opinion in opinions.values()
        if opinion.judgement.verdict in CONFIRMED
        for cell in opinion.judgement.cells
    }
    judgements = {}
    unlabelled: dict[PrintedTable, list[Claim]] = defaultdict(list)
    for claim, (table, opinion) in opinions.items():
        judgement = opinion.judgement
        if judgement.verdict == "contradicted" and not opinion.anchored:
            # Two tables with the same labels are about two things, and only one may be stored.
            if printed_in.get(judgement.cells[0], table) is not table:
                reason = f"its labels fit {judgement.cells[0].place}, which another table prints"
                judgement = replace(judgement, verdict="ambiguous", reason=reason, expected=None)
        judgements[claim] = judgement
        if judgement.verdict in CONFIRMED and opinion.named < len(AXIS_NAMES):
            unlabelled[table].append(claim)
    return judgements, [_placed_by_numbers(claims) for claims in unlabelled.values()]


def _placed_by_numbers(claims: list[Claim]) -> Finding:
    first = claims[0]
    message = (
        f"{counted(len(claims), 'confirmed number')} in this table had a label that matches no "
        f"stored name, as at '{first.context}'; check that the labels are right"
    )
    return Finding("placed-by-numbers", "info", message, first.file, first.line, first.column)


def _by_digits(claims: list[Claim], cubes: list[Cube], unread: int) -> dict[Claim, Judgement]:
    """Digits alone never confirm. They only tell a number with candidates from one with none."""
    tried = [(c, factor) for c in claims for factor in (1, 100)[: 1 + c.number.percent]]
    ranges = stored_ranges((claim.number, factor) for claim, factor in tried)
    counts, cells = Counter[Claim](), defaultdict[Claim, list[Cell]](list)
    for cube in cubes:
        for index, found in cube.within(ranges):
            claim = tried[index][0]
            counts[claim] += len(found)
            cells[claim] += map(cube.cell, found[: _CANDIDATES_SHOWN - len(cells[claim])].tolist())
    reason = "no stored value agrees with it, and no table ties it to a cell"
    reason += f"; {counted(unread, 'result file')} could not be read" * bool(unread)
    judgements = dict.fromkeys(claims, Judgement("unsourced", reason))
    for claim, count in counts.items():
        reason = f"agrees with {counted(count, 'stored value')}, but only by its digits"
        judgements[claim] = Judgement("ambiguous", reason, tuple(cells[claim]))
    return judgements
