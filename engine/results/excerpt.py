"""A stored cell among its neighbours, as a small table for a person to read."""

from dataclasses import dataclass

import numpy as np

from engine.results.sheet import Cell

_ROWS_EACH_WAY = 3
_RECORDS_SEARCHED = 60
_VALUE_COLUMNS = 3


@dataclass(frozen=True, slots=True)
class Excerpt:
    """The cell is at `row` and `column`. The first `keys` columns are labels.

    `shared` are the labels that all these rows have in common.
    """

    header: list[str]
    rows: list[list[str]]
    row: int
    column: int
    keys: int
    shared: dict[str, str]


def excerpt_around(cell: Cell) -> Excerpt:
    sheet = cell.sheet
    record, column = int(sheet.records[cell.index]), int(sheet.columns.codes[cell.index])
    bounds = (record - _RECORDS_SEARCHED, record + _RECORDS_SEARCHED)
    start, end = np.searchsorted(sheet.records, bounds).tolist()
    alike = start + np.flatnonzero(sheet.columns.codes[start:end] == column)
    at = int(np.searchsorted(alike, cell.index))
    first = max(at - _ROWS_EACH_WAY, 0)
    shown = alike[first : at + _ROWS_EACH_WAY + 1].tolist()

    labels = [
        (facet.name, [facet.label(index) for index in shown])
        for facet in sheet.facets
        if facet.identifies
    ]
    varying = [(name, texts) for name, texts in labels if len(set(texts)) > 1]
    shared = {name: texts[0] for name, texts in labels if name and set(texts) == {texts[0]} != {""}}
    in_rows = [_values_in_record(cell, index) for index in shown]
    own = [name for name in in_rows[at - first] if all(name != key for key, _ in labels)]
    name = sheet.columns.label(cell.index)
    position = own.index(name) if name in own else 0
    names = [name, *(n for n in own[max(position - 1, 0) :] if n != name)][:_VALUE_COLUMNS]
    rows = [
        [*(texts[row] for _, texts in varying), *(values.get(n, "") for n in names)]
        for row, values in enumerate(in_rows)
    ]
    header = [*(key for key, _ in varying), *names]
    return Excerpt(header, rows, at - first, len(varying), len(varying), shared)


def _values_in_record(cell: Cell, index: int) -> dict[str, str]:
    sheet = cell.sheet
    start, end = np.searchsorted(sheet.records, sheet.records[index] + np.arange(2)).tolist()
    # The cell itself comes last, so that it wins where an array gives many one name.
    near = (*range(max(start, index - 20), min(end, index + 20)), index)
    return {sheet.columns.label(other): f"{sheet.values[other]:.6g}" for other in near}
