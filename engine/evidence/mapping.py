"""The mapping from a printed table's lines to a pivot's keys that its numbers suggest.

Here numbers are free to overrule labels, so that a table shifted by a row is still recognised.
No verdict comes from this mapping; `judging` binds it by the labels again.
"""

import math
from dataclasses import dataclass

import numpy as np

from engine.evidence.affinity import Affinity, measure_affinity
from engine.evidence.compare import agrees
from engine.evidence.pivot import Pivot, Side
from engine.evidence.scales import Scale
from engine.evidence.sightings import COLUMNS, ROWS, Meeting, Place
from engine.results.sheet import Codes, Floats

NO_KEY = -1
_OVERRULING = 3.0
_EXISTS = 0.02
_ROUNDS = 2


@dataclass(slots=True)
class Axis:
    """`keys` holds each line's key; `evidence` how strongly its numbers agree with every key."""

    side: Side
    affinity: Affinity
    keys: Codes
    evidence: Floats

    @property
    def prior(self) -> Floats:
        return self.affinity.score - _OVERRULING * self.affinity.barred


class Mapping:
    """`agreed` holds the weight of each place that agrees with its mapped cell."""

    def __init__(self, meeting: Meeting, pivot: Pivot) -> None:
        self.meeting = meeting
        self.printed = meeting.printed
        self.pivot = pivot
        self.axes = (self._axis(ROWS, pivot.rows), self._axis(COLUMNS, pivot.columns))
        self._agreeing: dict[tuple[Place, int, int], Codes] = {}
        self._start()
        for axis in (ROWS, COLUMNS) * _ROUNDS:
            self._choose(axis)
        self._weigh(ROWS)
        self.agreed: dict[Place, float] = {}
        self.scales: dict[Place, Scale] = {}
        self.missed: set[Place] = set()
        self._compare()
        self.gain = self._gain()

    def _axis(self, axis: int, side: Side) -> Axis:
        meeting, lines = self.meeting, self.printed.lines[axis]
        lexicons, namings = meeting.store.lexicons, meeting.namings[axis]
        affinity = measure_affinity(lines, side, lexicons, namings, meeting.mentions)
        return Axis(side, affinity, np.full(len(lines), NO_KEY), np.zeros(affinity.score.shape))

    def _start(self) -> None:
        """First columns: each takes the key at which most of its numbers occur, in likely rows."""
        rows, columns = self.axes
        sightings = self.meeting.sightings
        likely = rows.prior
        for (row, _), seen in sightings.items():
            likely[row, rows.side.keys[seen.cells]] += seen.weight
        likely = np.exp((likely - likely.max(axis=1, keepdims=True)) / 6)
        for (row, column), seen in sightings.items():
            best = np.zeros(columns.side.size)
            weights = seen.weight * likely[row, rows.side.keys[seen.cells]]
            np.maximum.at(best, columns.side.keys[seen.cells], weights)
            columns.evidence[column] += best
        self._pick(columns)

    def agreeing(self, place: Place, axis: int) -> Codes:
        """The keys of `axis` at which this number agrees, given the key of its crossing line."""
        crossing = self.axes[1 - axis]
        key = int(crossing.keys[place[1 - axis]])
        if (place, axis, key) not in self._agreeing:
            cells = crossing.side.cells(key) if key != NO_KEY else crossing.keys[:0]
            values, number = self.pivot.cube.values[cells], self.printed.numbers[place]
            hits = [agrees(number, values * scale.factor) for scale in self.printed.scales[place]]
            self._agreeing[place, axis, key] = self.axes[axis].side.keys[
                cells[np.any(hits, axis=0)]
            ]
        return self._agreeing[place, axis, key]

    def _weigh(self, axis: int) -> None:
        own, crossing = self.axes[axis], self.axes[1 - axis]
        # Of two keys that are otherwise equal, the one that has cells here is meant.
        present = np.zeros(own.side.size)
        for key in set(crossing.keys.tolist()) - {NO_KEY}:
            present[own.side.keys[crossing.side.cells(key)]] = _EXISTS
        own.evidence[:] = present
        for place, seen in self.meeting.sightings.items():
            own.evidence[place[axis], self.agreeing(place, axis)] += seen.weight

    def _choose(self, axis: int) -> None:
        self._weigh(axis)
        self._pick(self.axes[axis])

    @staticmethod
    def _pick(axis: Axis) -> None:
        best = (axis.prior + axis.evidence).argmax(axis=1)
        lines = np.arange(len(best))
        has_ground = (axis.evidence[lines, best] > _EXISTS) | axis.affinity.named[lines, best]
        axis.keys = np.where(has_ground | (axis.side.size == 1), best, NO_KEY)

    def cell(self, place: Place) -> int | None:
        row, column = (self.axes[axis].keys[place[axis], None] for axis in (ROWS, COLUMNS))
        if NO_KEY in (row[0], column[0]):
            return None
        return next(iter(self.pivot.cells_at(row, column).tolist()), None)

    def _compare(self) -> None:
        used = set()
        for place, seen in self.meeting.sightings.items():
            if (cell := self.cell(place)) is None:
                continue
            number, value = self.printed.numbers[place], self.pivot.cube.values[cell, None]
            fits = [s for s in self.printed.scales[place] if agrees(number, value * s.factor)[0]]
            if not fits:
                self.missed.add(place)
                continue
            # A number printed twice is one coincidence, not two.
            self.agreed[place] = 0 if cell in used else seen.weight
            used.add(cell)
            if len(fits) == 1:
                self.scales[place] = fits[0]

    def freedom(self, axis: int, line: int, key: int) -> float:
        """The log of how many keys fit this line's label as well as `key` does."""
        prior = self.axes[axis].prior[line]
        return math.log((prior >= prior[key] - 1).sum())

    def _gain(self) -> float:
        """The weight of all agreements, less what the freedom to choose keys would explain."""
        gain = sum(self.agreed.values())
        for axis in (ROWS, COLUMNS):
            for line, places in enumerate(self.printed.places[axis]):
                if earned := sum(self.agreed.get(place, 0) for place in places):
                    misses = sum(place in self.missed for place in places)
                    cost = self.freedom(axis, line, int(self.axes[axis].keys[line]))
                    gain -= min(earned, cost + 0.25 * misses)
        return gain
