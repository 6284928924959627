"""Which stored key a printed line stands for, decided without the number that is being judged."""

import math
from dataclasses import dataclass

import numpy as np

from engine.evidence.mapping import NO_KEY, Mapping
from engine.evidence.sightings import COLUMNS, Place
from engine.results.sheet import Codes, Flags, Floats

# All in nats. Keys within TIE of the best are as good as it; those within NEAR are its rivals.
TIE = 1.0
NEAR = 4.0
_CONSENSUS = 1.5
_ORDER = 3.0
_MAX_KEYS = 24


@dataclass(frozen=True, slots=True)
class Choice:
    """`support` is how far the line's other numbers single out the best key, beyond chance.

    `agreeing` and `missing` count those other numbers. `displaced` is the key that the line's
    numbers match although its label bars it.
    """

    ties: Codes
    rivals: Codes
    support: float = 0
    agreeing: int = 0
    missing: int = 0
    named: bool = False
    full: bool = False
    summary: bool = False
    in_order: bool = False
    displaced: int | None = None


class Chooser:
    """For one axis of a mapping. Labels bind here: a barred key is never chosen."""

    def __init__(self, mapping: Mapping, axis: int) -> None:
        self.mapping = mapping
        self.index = axis
        self.axis = mapping.axes[axis]
        self.places = mapping.printed.places[axis]
        self.earned = [sum(mapping.agreed.get(p, 0) for p in places) for places in self.places]
        self.held = {
            line: key for line, key in enumerate(self.axis.keys.tolist()) if self.earned[line] >= 2
        }
        self.allowed = ~self.axis.affinity.barred & ~self._taken()
        self.by_order = self._by_order()
        self.totals = self.axis.affinity.score + self.axis.evidence + self._consensus()
        for line, key in self.by_order.items():
            self.totals[line, key] += _ORDER

    def choose(self, place: Place) -> Choice:
        mapping, affinity, line = self.mapping, self.axis.affinity, place[self.index]
        totals = np.where(self.allowed[line], self.totals[line], -np.inf)
        totals[mapping.agreeing(place, self.index)] -= mapping.meeting.sightings[place].weight
        held = self.held.get(line, NO_KEY)
        displaced = held if held != NO_KEY and affinity.barred[line, held] else None
        rivals = np.flatnonzero(totals > totals.max() - NEAR)
        if not len(rivals):
            return Choice(rivals, rivals, displaced=displaced)
        rivals = rivals[np.argsort(-totals[rivals], kind="stable")][:_MAX_KEYS]
        best = int(rivals[0])
        others = [other for other in self.places[line] if other != place]
        weights = [
            mapping.meeting.sightings[other].weight
            for other in others
            if best in mapping.agreeing(other, self.index)
        ]
        missing = sum(o in mapping.missed or o in mapping.agreed for o in others) - len(weights)
        return Choice(
            ties=rivals[totals[rivals] > totals[best] - TIE],
            rivals=rivals,
            support=sum(weights) - 0.5 * max(missing, 0) - mapping.freedom(self.index, line, best),
            agreeing=len(weights),
            missing=max(missing, 0),
            named=bool(affinity.named[line, best]),
            full=bool(affinity.full[line, best]),
            summary=bool(affinity.summary[line, best]),
            in_order=self.by_order.get(line) == best,
            displaced=displaced,
        )

    def _taken(self) -> Flags:
        """A key that one line has made its own is closed to lines that fit it less well."""
        affinity = self.axis.affinity
        taken = np.zeros(affinity.full.shape, dtype=bool)
        for line, key in self.held.items():
            if not affinity.barred[line, key]:
                taken[:, key] |= self.axis.keys != key
        taken |= (affinity.full & ~affinity.barred).any(axis=0) & ~self._repeats_a_line()
        return taken & ~affinity.full

    def _repeats_a_line(self) -> Flags:
        """A line that spells a key in part, and whose numbers agree with it, may share it."""
        repeats = np.zeros(self.axis.evidence.shape, dtype=bool)
        for line, key in self.held.items():
            repeats[line, key] = self.axis.affinity.named[line, key]
        return repeats

    def _consensus(self) -> Floats:
        """Where a label is silent about a facet, a line is expected to follow the others."""
        bonus = np.zeros(self.axis.evidence.shape)
        lines = self.mapping.printed.lines[self.index]
        for trait in self.axis.side.traits:
            if not trait.is_own:
                continue
            namings = self.mapping.meeting.namings[self.index][trait.facet]
            held = {line: int(trait.codes[key]) for line, key in self.held.items()}
            for line in range(len(lines)):
                codes = [code for other, code in held.items() if other != line]
                usual = max(set(codes), key=codes.count, default=NO_KEY)
                enough = len(codes) > 1 or self.index == COLUMNS
                if codes and enough and codes.count(usual) >= 0.75 * len(codes):
                    bonus[line] += _CONSENSUS * (trait.codes == usual) * (not namings[line].whole)
        return bonus

    def _ranks(self) -> list[int]:
        """The keys in play, in stored order: those with a cell at the crossing lines."""
        crossing, side = self.mapping.axes[1 - self.index], self.axis.side
        keys = set(crossing.keys.tolist()) - {NO_KEY}
        cells = [crossing.side.cells(key) for key in sorted(keys)]
        present = np.unique(side.keys[np.concatenate(cells)]) if cells else side.keys[:0]
        ordered: list[int] = present[np.argsort(side.first[present])].tolist()
        return ordered

    def _by_order(self) -> dict[int, int]:
        """Where the other lines follow the stored order at a steady pace, so does this one."""
        if len(self.held) < 3:
            return {}
        ranks = self._ranks()
        rank_of = {key: rank for rank, key in enumerate(ranks)}
        offsets = {line: rank_of.get(key, math.inf) - line for line, key in self.held.items()}
        expected = {}
        for line in range(len(self.places)):
            others = [offset for other, offset in offsets.items() if other != line]
            usual = max(set(others), key=others.count)
            count = others.count(usual)
            is_steady = count >= 2 and count >= 0.75 * len(others) and count >= len(self.places) / 2
            fills_the_file = usual == 0 and len(ranks) == len(self.places)
            if is_steady and 0 <= line + usual < len(ranks) and (fills_the_file or line in offsets):
                expected[line] = ranks[int(line + usual)]
        return expected

    def looks_shifted(self) -> bool:
        """Labels that we cannot read, over the stored lines in their order but one place off."""
        held, count = self.held, len(self.places)
        if len(held) < max(count - 1, 2) or count < 3:
            return False
        if any(self.axis.affinity.named[line, key] for line, key in held.items()):
            return False
        ranks = self._ranks()
        return len(ranks) == count and any(
            all(ranks[(line + shift) % count] == key for line, key in held.items())
            for shift in (1, -1)
        )
