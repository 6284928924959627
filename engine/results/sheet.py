"""Labelled cells: what every result file becomes, whether it was long, wide or nested.

Cells live in arrays, since a track may store millions.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError
from engine.findings import Finding

Codes = NDArray[np.intp]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

# column: the name of the quantity. key: a key column or a step of a path.
# position: a row number or an index, which no author chose. file: part of the file's path.
FacetKind = Literal["column", "key", "position", "file"]


@dataclass(frozen=True, slots=True, eq=False)
class Facet:
    """One way in which cells are labelled: cell `i` has `labels[codes[i]]`, or "" for none.

    The facets that `identify` tell all cells apart. The others only describe them.
    `depth` is its level in a nested file, where one name, or none, may serve at several.
    """

    name: str
    kind: FacetKind
    labels: list[str]
    codes: Codes
    identifies: bool = True
    depth: int = 0

    @classmethod
    def of(cls, name: str, kind: FacetKind, texts: Iterable[str], depth: int = 0) -> "Facet":
        seen: dict[str, int] = {}
        codes = np.fromiter((seen.setdefault(text, len(seen)) for text in texts), dtype=np.intp)
        return cls(name, kind, list(seen), codes, depth=depth)

    @property
    def is_of_the_file(self) -> bool:
        """A part of the file's path, or its number among the files."""
        return self.kind == "file" or self.depth < 0

    def label(self, index: int) -> str:
        return self.labels[int(self.codes[index])]

    def take(self, indexes: Codes, identifies: bool | None = None) -> "Facet":
        identifies = self.identifies if identifies is None else identifies
        return replace(self, codes=self.codes[indexes], identifies=identifies)


@dataclass(slots=True, eq=False)
class Sheet:
    """One file's cells. A record is a row of a table, or an object of a nested file.

    `paths` holds each cell's JSON pointer, and `lines` each record's line, where there are such.
    """

    file: str
    values: Floats
    columns: Facet
    facets: list[Facet]
    records: Codes
    paths: Sequence[str] | None = None
    lines: Sequence[int] | None = None
    findings: list[Finding] = field(default_factory=list)

    def report_unread(self, faults: list[InputError], most_shown: int) -> None:
        """Where there are more than `most_shown`, the first speaks for all."""
        if len(faults) > most_shown:
            faults[0].message += f", nor were {len(faults) - 1} more"
            faults = faults[:1]
        self.findings = [fault.finding("bad-result-row", self.file, "warning") for fault in faults]

    def locator(self, cell: int) -> str:
        if self.paths is not None:
            return self.paths[cell]
        return f"row {self.records[cell] + 1}, {self.columns.label(cell)}"

    def line(self, cell: int) -> int | None:
        return None if self.lines is None else self.lines[int(self.records[cell])]


@dataclass(frozen=True, slots=True)
class Cell:
    sheet: Sheet
    index: int

    @property
    def value(self) -> float:
        return float(self.sheet.values[self.index])

    @property
    def place(self) -> str:
        return f"{self.sheet.file} ({self.sheet.locator(self.index)})"

    def keys(self) -> dict[str, str]:
        """The key values of its record, where these have names."""
        named = (f for f in self.sheet.facets if f.identifies and f.kind == "key" and f.name)
        return {facet.name: label for facet in named if (label := facet.label(self.index))}


def combine(parts: Sequence[Codes], size: int) -> tuple[Codes, int]:
    """One code for each distinct combination, and how many there are."""
    joined, count = np.zeros(size, dtype=np.intp), 1
    for codes in parts:
        width = int(codes.max(initial=0)) + 1
        if count * width > 2**60:
            joined, count = _renumbered(joined, count)
        joined, count = joined * width + codes, count * width
    return _renumbered(joined, count)


def _renumbered(codes: Codes, limit: int) -> tuple[Codes, int]:
    if limit > 8 * len(codes) + 1024:
        distinct, inverse = np.unique(codes, return_inverse=True)
        return inverse, len(distinct)
    present = np.zeros(limit, dtype=bool)
    present[codes] = True
    return (np.cumsum(present) - 1)[codes], int(present.sum())
