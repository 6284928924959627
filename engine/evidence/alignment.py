"""A whole printed table against all results: the mappings worth trying, and their joint verdict."""

from dataclasses import replace
from itertools import pairwise

from engine.evidence.judging import Judge, Opinion
from engine.evidence.mapping import Mapping
from engine.evidence.pivot import Store
from engine.evidence.sightings import AXIS_NAMES, Meeting, Place, Printed
from engine.evidence.verdicts import CONFIRMED, Judgement
from engine.manuscript.claims import PrintedTable

_CUBES_BY_NUMBERS = 6
_CUBES_BY_LABELS = 4
_MAPPINGS_A_CUBE = 3
# Printed lines times stored keys. Past it a layout is not one that a table was printed from.
_MAX_PAIRS = 4_000_000
# The work grows with the square of the rows, so a long table is aligned in pieces.
_MAX_ROWS = 150


def align(table: PrintedTable, stores: list[Store]) -> dict[Place, Opinion]:
    """An opinion for each place of which some mapping knows something."""
    pieces = -(-len(table.rows) // _MAX_ROWS)
    bounds = [len(table.rows) * piece // pieces for piece in range(pieces + 1)]
    opinions: dict[Place, Opinion] = {}
    for top, end in pairwise(bounds):
        entries = {(r - top, c): claim for (r, c), claim in table.entries.items() if top <= r < end}
        piece = replace(table, rows=table.rows[top:end], entries=entries)
        heard = _align_piece(piece, stores) if entries else {}
        opinions |= {(row + top, column): opinion for (row, column), opinion in heard.items()}
    return opinions


def _align_piece(table: PrintedTable, stores: list[Store]) -> dict[Place, Opinion]:
    printed = Printed(table)
    meetings = [Meeting(printed, store) for store in stores]
    by_numbers = sorted((m for m in meetings if m.promise), key=lambda m: -m.promise)
    by_labels = sorted(
        (m for m in meetings if m.named_share >= 1), key=lambda m: (-m.named_share, -m.promise)
    )
    by_numbers = [m for m in by_numbers if m.promise >= min(by_numbers[0].promise / 8, 3)]
    chosen = dict.fromkeys(by_numbers[:_CUBES_BY_NUMBERS] + by_labels[:_CUBES_BY_LABELS])
    judges = [[Judge(mapping) for mapping in _best_mappings(meeting)] for meeting in chosen]
    opinions = {}
    for place in table.entries:
        heard = [opinion for panel in judges if (opinion := _cube_opinion(panel, place))]
        if heard:
            opinions[place] = _reconcile(heard)
    return opinions


def _best_mappings(meeting: Meeting) -> list[Mapping]:
    rows, columns = map(len, meeting.printed.lines)
    mappings = [
        Mapping(meeting, pivot)
        for pivot in meeting.pivots()
        if rows * pivot.rows.size + columns * pivot.columns.size <= _MAX_PAIRS
    ]

    def merit(mapping: Mapping) -> float:
        named = sum(float(axis.affinity.full.any(axis=1).sum()) for axis in mapping.axes)
        return max(mapping.gain, 0) + named + 0.1 * (len(mapping.agreed) + len(mapping.missed))

    return sorted(mappings, key=merit, reverse=True)[:_MAPPINGS_A_CUBE]


def _cube_opinion(panel: list[Judge], place: Place) -> Opinion | None:
    """The best mapping speaks. A lesser one may only confirm what the best could not place."""
    if not panel:
        return None
    first = panel[0].opinion(place)
    if first and first.judgement.verdict not in ("ambiguous", "unsourced"):
        return first
    if not (first and first.protests):
        for judge in panel[1:]:
            other = judge.opinion(place)
            if (
                other
                and other.judgement.verdict in CONFIRMED
                and other.named >= (first.named if first else 0)
            ):
                return other
    return first


def _reconcile(heard: list[Opinion]) -> Opinion:
    heard = sorted(heard, key=lambda opinion: (opinion.anchored, opinion.strength), reverse=True)
    # That one file has no such cell says nothing against a file that has.
    placed = [o for o in heard if o.judgement.verdict != "unsourced" and o.anchored]
    leader = next((o for o in placed if o.named == len(AXIS_NAMES)), heard[0])
    leader = leader if heard[0].judgement.verdict == "unsourced" else heard[0]
    backer = next((o for o in heard if o.judgement.verdict in CONFIRMED), None)
    accuser = next((o for o in heard if o.judgement.verdict == "contradicted"), None)
    if backer and accuser:
        return _between(backer, accuser)
    if backer:
        is_overruled = leader.protests and backer.named < len(AXIS_NAMES)
        return leader if is_overruled else backer
    if accuser is None or (accuser is not leader and not _is_close(accuser, leader)):
        return leader
    rivals = [o for o in heard if o is not accuser and o.judgement.cells and _is_close(o, accuser)]
    if not accuser.anchored and any(
        o.judgement.expected != accuser.judgement.expected for o in rivals
    ):
        cells = tuple(o.judgement.cells[0] for o in (accuser, *rivals))
        return _undecided(
            accuser, Judgement("ambiguous", "its labels fit several files, and none agrees", cells)
        )
    return accuser


def _is_close(opinion: Opinion, leader: Opinion) -> bool:
    if opinion.anchored != leader.anchored:
        return opinion.anchored
    return opinion.strength >= (0.6 * leader.strength if leader.anchored else leader.strength - 1)


def _between(backer: Opinion, accuser: Opinion) -> Opinion:
    """Two files disagree. Agreement with one is support, unless the other is plainly the source."""
    agreed, other = backer.judgement, accuser.judgement.cells[0]
    is_better_named = backer.named < accuser.named or (
        backer.spelt < accuser.spelt and backer.strength < accuser.strength / 4
    )
    if accuser.anchored and (is_better_named or not backer.anchored):
        if _is_close(backer, accuser) or not backer.anchored:
            reason = f"{agreed.cells[0].place} agrees, but {accuser.judgement.reason}"
            return _undecided(accuser, Judgement("ambiguous", reason, (other, *agreed.cells)))
        return accuser
    if not _is_close(accuser, backer):
        return backer
    reason = f"{agreed.reason}; {other.place} differs, with {other.value:.6g}"
    return replace(backer, judgement=replace(agreed, reason=reason, cells=(*agreed.cells, other)))


def _undecided(opinion: Opinion, judgement: Judgement) -> Opinion:
    return replace(opinion, judgement=judgement)
