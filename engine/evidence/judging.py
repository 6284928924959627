"""One mapping's opinion of each printed number: first its cell, and only then the comparison."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from statistics import median

import numpy as np

from engine.evidence.choice import Choice, Chooser
from engine.evidence.compare import agrees, agrees_with, as_printed, slip, stored_step
from engine.evidence.mapping import Mapping
from engine.evidence.scales import Scale
from engine.evidence.sightings import COLUMNS, ROWS, Place
from engine.evidence.verdicts import Judgement, Verdict
from engine.results.sheet import Cell, Codes

# In nats: what the rest of the table must show, and what the rest of a line must show before it
# may confirm a number, or accuse one.
_TABLE_BAR = 5.0
_TO_CONFIRM = 2.0
_TO_ACCUSE = 4.0
_MAX_SOURCES = 4
_AXIS_NAMES = ("row", "column")


@dataclass(frozen=True, slots=True)
class Opinion:
    """`anchored` is whether other numbers bear the mapping out, rather than labels alone.

    `strength` orders rival opinions. `named` counts the axes that labels settled.
    """

    judgement: Judgement
    anchored: bool
    strength: float
    named: int


class Judge:
    def __init__(self, mapping: Mapping) -> None:
        self.mapping = mapping
        self.printed = mapping.printed
        self.cube = mapping.pivot.cube
        self.choosers = (Chooser(mapping, ROWS), Chooser(mapping, COLUMNS))
        self.shifted = [_AXIS_NAMES[c.index] for c in self.choosers if c.looks_shifted()]

    def opinion(self, place: Place) -> Opinion | None:
        """None where this mapping knows nothing of the place."""
        row, column = choices = (
            self.choosers[ROWS].choose(place),
            self.choosers[COLUMNS].choose(place),
        )
        rest = self.mapping.gain - self.mapping.agreed.get(place, 0)
        anchored = rest >= _TABLE_BAR
        if not anchored and not (row.full and column.full and self._is_mostly_named):
            return None
        if (judgement := self._judge(place, choices, anchored)) is None:
            return None
        local = max(row.support, 0) + max(column.support, 0)
        strength = local + 0.2 * rest if anchored else self._label_score(place, choices)
        return Opinion(judgement, anchored, strength, row.named + column.named)

    @cached_property
    def _is_mostly_named(self) -> bool:
        return all(axis.affinity.named.any(axis=1).mean() >= 0.5 for axis in self.mapping.axes)

    def _label_score(self, place: Place, choices: tuple[Choice, Choice]) -> float:
        axes = zip(self.mapping.axes, place, choices, strict=True)
        return sum(float(a.affinity.score[line, c.ties[0]]) for a, line, c in axes if len(c.ties))

    def _judge(
        self, place: Place, choices: tuple[Choice, Choice], anchored: bool
    ) -> Judgement | None:
        row, column = choices
        number = self.printed.numbers[place]
        if not all(len(choice.ties) and _is_known(choice) for choice in choices):
            return self._unplaced(place, choices) if anchored else None
        cells = self.mapping.pivot.cells_at(row.ties, column.ties)
        if not len(cells):
            if not (anchored and all(map(_may_accuse, choices))) or place in self.mapping.agreed:
                return self._unplaced(place, choices) if anchored else None
            return Judgement("unsourced", f"nothing is stored for {self._keys(choices)}")
        scales = self._scales(place)
        values = self.cube.values[cells]
        scale = max(scales, key=lambda s: agrees(number, values * s.factor).sum())
        fits = agrees(number, values * scale.factor)
        one_quantity = self._is_one_quantity(choices, cells)
        if self.shifted:
            reason = f"the {self.shifted[0]}s match the stored ones one place off, and their labels cannot be read"
            return self._open(reason, cells)
        if fits.all() or (fits.any() and one_quantity):
            return self._confirm(place, choices, cells[fits], cells[~fits], scale, anchored)
        if not one_quantity and np.ptp(values) > 0:
            return self._open(f"its labels fit {len(cells)} stored cells that differ", cells)
        return self._accuse(place, choices, cells, scales, anchored)

    def _unplaced(self, place: Place, choices: tuple[Choice, Choice]) -> Judgement | None:
        """A number that equals its mapped cell, but that nothing else ties to it."""
        if place not in self.mapping.agreed or (cell := self.mapping.cell(place)) is None:
            return None
        reason = self._displacement(choices) or "only its own digits point at a stored cell"
        return self._open(reason, np.array([cell]))

    def _open(self, reason: str, cells: Codes) -> Judgement:
        return Judgement("ambiguous", reason, self._cells(cells))

    def _cells(self, cells: Codes) -> tuple[Cell, ...]:
        return tuple(self.cube.cell(index) for index in cells[:_MAX_SOURCES].tolist())

    def _is_one_quantity(self, choices: tuple[Choice, Choice], cells: Codes) -> bool:
        """Whether the cells differ only in their file, as copies and reruns do."""
        if len(cells) > 2 * _MAX_SOURCES:
            return False
        keys = (f for f in self.mapping.meeting.store.axes if f.kind != "file" and f.depth >= 0)
        return all(np.ptp(facet.codes[cells]) == 0 for facet in keys)

    def _scales(self, place: Place) -> list[Scale]:
        """The scale that its column shows, or else its row, or else any that is announced."""
        numbers, allowed = self.printed.numbers, self.printed.scales[place]
        witnessed: list[Scale] = []
        for axis in (COLUMNS, ROWS):
            alike = (
                other
                for other in self.printed.places[axis][place[axis]]
                if other != place and numbers[other].percent == numbers[place].percent
            )
            seen = Counter(self.mapping.scales[o].factor for o in alike if o in self.mapping.scales)
            witnessed += [
                s for factor, _ in seen.most_common() for s in allowed if s.factor == factor
            ]
            if len(seen) == 1 and seen.total() > 1 and witnessed:
                return witnessed[-1:]
        return list(dict.fromkeys([*witnessed, *(s for s in allowed if s.announced)]))

    def _confirm(
        self,
        place: Place,
        choices: tuple[Choice, Choice],
        agreeing: Codes,
        differing: Codes,
        scale: Scale,
        anchored: bool,
    ) -> Judgement:
        cells = self._cells(agreeing)
        verdict: Verdict = "supported" if scale.factor == 1 else "derived"
        held = f"{cells[0].value:.6g}" + ("" if scale.factor == 1 else f", printed {scale}")
        reason = f"{cells[0].place} holds {held}; {self._grounds(place, choices, anchored)}"
        for other in self._cells(differing)[:1]:
            reason += f"; {other.place} differs, with {other.value:.6g}"
        return Judgement(verdict, reason, cells + self._cells(differing))

    def _accuse(
        self,
        place: Place,
        choices: tuple[Choice, Choice],
        cells: Codes,
        scales: list[Scale],
        anchored: bool,
    ) -> Judgement:
        number, stored = self.printed.numbers[place], self._cells(cells)
        scale = min(scales, key=lambda s: _distance(number.value, stored[0].value * s.factor))
        value = stored[0].value * scale.factor
        expected = as_printed(number, value)
        shown = expected + ("" if scale.factor == 1 else f" {scale}")
        mismatch = f"{stored[0].place} holds {shown} ({stored[0].value:.6g})"
        if doubt := self._doubt(place, choices, int(cells[0]), scale, anchored):
            return self._open(f"{mismatch}, but {doubt}", cells)
        notes = [self._grounds(place, choices, anchored), self._displacement(choices)]
        cause = None if notes[1] else slip(number, value)
        notes += [cause, "only the sign differs" if agrees_with(number, -value) else None]
        reason = "; ".join(filter(None, [mismatch, *notes]))
        return Judgement("contradicted", reason, stored, expected, is_slip=bool(cause))

    def _doubt(
        self, place: Place, choices: tuple[Choice, Choice], cell: int, scale: Scale, anchored: bool
    ) -> str | None:
        """Why a disagreement must not be called a contradiction, if it must not."""
        row, column = choices
        number, pivot = self.printed.numbers[place], self.mapping.pivot
        for name, choice in zip(_AXIS_NAMES, choices, strict=True):
            if not _may_accuse(choice):
                return f"too little shows that its {name} is that one"
        if any(choice.summary for choice in choices) and self._leaves_a_facet_open:
            return "its label speaks of a summary over several stored rows"
        rivals = pivot.cells_at(row.rivals, column.rivals)
        if agrees(number, self.cube.values[rivals] * scale.factor).any():
            return "another cell that fits its labels nearly as well agrees with it"
        step = (
            stored_step(self.cube.values[pivot.columns.cells(int(column.ties[0]))]) * scale.factor
        )
        if (
            step > number.step * 1.5
            and abs(self.cube.values[cell] * scale.factor - number.value) <= step / 2
        ):
            return "it is stored with fewer digits than are printed"
        if number.percent and not (row.agreeing or column.agreeing or row.displaced):
            return "nothing shows whether the file holds percentages"
        if not anchored and not self._is_of_the_same_size(place):
            return "no number of the table agrees with that file, or is near it"
        return None

    @cached_property
    def _leaves_a_facet_open(self) -> bool:
        """Whether the mapping fixes a key, such as the seed, that no label or caption names."""
        spoken = set().union(*(axis.affinity.spoken for axis in self.mapping.axes))
        mentions = self.mapping.meeting.mentions
        return any(
            facet.kind in ("key", "position")
            and facet.depth >= 0
            and (facet.name or facet.kind == "position")
            for facet in self.mapping.meeting.store.axes
            if facet not in spoken and not mentions[facet].fixed
        )

    def _is_of_the_same_size(self, place: Place) -> bool:
        """A stale table is near its results. One about something else seldom is."""
        distances = [
            min(
                _distance(number.value, self.cube.values[cell] * s.factor)
                for s in self.printed.scales[other]
                if s.announced
            )
            for other, number in self.printed.numbers.items()
            if other != place and (cell := self.mapping.cell(other)) is not None
        ]
        return bool(distances) and median(distances) < (math.log(2) if len(distances) > 1 else 0.01)

    def _keys(self, choices: tuple[Choice, Choice]) -> str:
        sides = zip(self.mapping.axes, choices, strict=True)
        return ", ".join(filter(None, (a.side.describe(int(c.ties[0])) for a, c in sides)))

    def _grounds(self, place: Place, choices: tuple[Choice, Choice], anchored: bool) -> str:
        keys = self._keys(choices) or "its only cell"
        if not anchored:
            return f"its labels name {keys}"
        others = len(self.mapping.agreed) - (place in self.mapping.agreed)
        return f"it stands for {keys}, in a table of which {others} other numbers agree"

    def _displacement(self, choices: tuple[Choice, Choice]) -> str | None:
        for axis, name, choice in zip(self.mapping.axes, _AXIS_NAMES, choices, strict=True):
            if choice.displaced is not None and (choice.support > 0 or not choice.agreeing):
                caption = axis.affinity.caption_bar
                note = f" (the caption says {caption})" if caption else ""
                return f"its {name} holds what is stored for {axis.side.describe(choice.displaced)}{note}"
        return None


def _is_known(choice: Choice) -> bool:
    return choice.named or choice.in_order or choice.support >= _TO_CONFIRM


def _may_accuse(choice: Choice) -> bool:
    mostly_agrees = choice.agreeing >= choice.missing
    if choice.full or (choice.named and choice.displaced is not None):
        return True
    if choice.named or choice.in_order:
        return mostly_agrees and (
            choice.support >= _TO_CONFIRM or (choice.in_order and not choice.missing)
        )
    return mostly_agrees and choice.support >= _TO_ACCUSE


def _distance(printed: float, stored: float) -> float:
    return abs(math.log((abs(printed) + 1e-300) / (abs(stored) + 1e-300)))
