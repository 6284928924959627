"""CSV and its relatives, as labelled cells."""

from collections import Counter
from collections.abc import Iterator, Sequence
from unicodedata import normalize

import numpy as np

from engine.errors import InputError
from engine.results.columns import as_numbers, decimal_mark, is_missing, is_number
from engine.results.dialect import Parsed, parse_delimited
from engine.results.keys import MAX_KEY_CANDIDATES, choose_keys, looks_like_settings, number_label
from engine.results.sheet import Facet, FacetKind, Floats, Sheet, combine

MAX_FAULTS_SHOWN = 3
_ROW_NAMES = {"", "unnamed: 0"}


def read_delimited(name: str, text: str) -> Sheet:
    parsed = parse_delimited(text)
    columns = list(zip(*(row.fields for row in parsed.rows), strict=True))
    marks = {decimal_mark(column[:200]) for column in columns} - {None}
    only_mark = marks.pop() if len(marks) == 1 else None
    usual_mark = only_mark or ("," if parsed.delimiter == ";" else ".")
    numbers = [as_numbers(column, usual_mark) for column in columns]
    sheet = table_sheet(name, parsed.header, columns, numbers)
    sheet.lines = [row.line for row in parsed.rows]
    faults = sorted([*parsed.faults, *_misread(parsed, numbers)], key=lambda fault: fault.line or 0)
    sheet.report_unread(faults, MAX_FAULTS_SHOWN)
    return sheet


def _misread(parsed: Parsed, numbers: list[Floats | None]) -> Iterator[InputError]:
    """A cell such as `(0.3)` or `ca. 5` among plain numbers: what it means would be a guess."""
    for index, values in enumerate(numbers):
        gaps = () if values is None else np.flatnonzero(np.isnan(values))[:1000].tolist()
        for row in (parsed.rows[gap] for gap in gaps):
            if any(map(str.isdigit, text := row.fields[index])) and not is_missing(text):
                message = (
                    f"'{text[:40]}' under '{parsed.header[index]}' is not a number; cell not read"
                )
                yield InputError(message, line=row.line)


def table_sheet(
    name: str, header: list[str], texts: Sequence[Sequence[str]], numbers: list[Floats | None]
) -> Sheet:
    """A rectangle of named columns, each either labels or numbers."""
    height = len(texts[0]) if texts else 0
    names = _distinct(header)
    measured = {
        column: values
        for column, heading, values in zip(names, header, numbers, strict=False)
        if values is not None and heading.lower() not in _ROW_NAMES
    }
    grid = np.column_stack(list(measured.values())) if measured else np.empty((height, 0))
    rows, places = np.nonzero(~np.isnan(grid))
    candidates = [
        facet
        for column, text, values in zip(names, texts, numbers, strict=False)
        if (facet := _as_facet(column, text, values))
    ][:MAX_KEY_CANDIDATES]
    keys, complete = choose_keys(candidates, height)
    facets = [facet.take(rows, facet in keys) for facet in candidates]
    if not complete:
        facets.append(_repeats(keys, height).take(rows))
    columns = Facet("", "column", list(measured), places)
    return Sheet(name, grid[rows, places], columns, facets, rows)


def _as_facet(name: str, texts: Sequence[str], values: Floats | None) -> Facet | None:
    if values is None:
        return Facet.of(name, "key", (normalize("NFC", text.strip()) for text in texts))
    words = [text for text in texts[:500] if not is_number(text) and not is_missing(text)]
    if not looks_like_settings(values) and not words:
        return None
    distinct, first, codes = np.unique(values, return_index=True, return_inverse=True)
    counts_rows = (
        name.lower() in _ROW_NAMES
        and len(distinct) == len(values) == distinct[-1] - distinct[0] + 1
    )
    if words:
        labels = (number_label(v) or text.strip() for v, text in zip(values, texts, strict=True))
        return Facet.of(name, "key", labels)
    kind: FacetKind = "position" if counts_rows else "key"
    return Facet(name, kind, [number_label(values[index]) for index in first], codes)


def _repeats(keys: list[Facet], height: int) -> Facet:
    """Which occurrence of its key each row is."""
    seen: Counter[int] = Counter()
    numbers = []
    for code in combine([facet.codes for facet in keys], height)[0].tolist():
        seen[code] += 1
        numbers.append(str(seen[code]))
    return Facet.of("repeat", "position", numbers)


def _distinct(header: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    names = []
    for name in header:
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names
