"""A table's anatomy: which cells are headings, which label the rows, and which hold results."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from engine.manuscript.cellparts import (
    announces_a_share,
    heading_for,
    is_bare_value,
    roles_of,
    values_in,
)
from engine.manuscript.claims import Label, Line, Role
from engine.manuscript.document import Table, TableCell, Text
from engine.manuscript.numbers import Number, find_numbers

MAX_HEADER_ROWS = 4
MAX_COLUMNS = 400


@dataclass(eq=False, slots=True)
class Cell:
    text: Text
    numbers: list[Number]
    values: list[Number]
    span: int = 1
    unknown: tuple[str, int] | None = None
    words: str = field(init=False)

    def __post_init__(self) -> None:
        self.words = str(self.text)


Grid = list[list[Cell]]


@dataclass(slots=True)
class Layout:
    """`cells` are all of them in reading order; `labels` those that head a row or a column."""

    cells: list[Cell]
    labels: set[Cell] = field(default_factory=set)
    # Commands that alone fill a cell among results, and whose text we do not know.
    unread: list[tuple[str, int]] = field(default_factory=list)
    rows: list[Line] = field(default_factory=list)
    columns: list[Line] = field(default_factory=list)
    entries: dict[tuple[int, int], tuple[Cell, Number]] = field(default_factory=dict)


def lay_out(table: Table, decimal_comma: bool) -> Layout:
    cells = [[_cell(cell, decimal_comma) for cell in row.cells] for row in table.rows]
    layout = Layout([cell for row in cells for cell in row])
    grid = _spread(table, cells)
    if not grid:
        return layout
    height = _header_height(grid, [row.ruled for row in table.rows])
    header, body = grid[:height], grid[height:]
    _spread_centred_labels(body, [row.ruled for row in table.rows[height:]])
    data = [row for row in body if not _is_group_row(row)]
    stubs = _label_columns(data, len(grid[0]))
    headings = [_headings(header, index) for index in range(len(grid[0]))]
    layout.labels = {cell for row in header for cell in row}
    has_results = [any(row[index].values for row in data) for index in range(len(grid[0]))]
    places = (cell for row in body for cell, wanted in zip(row, has_results, strict=True) if wanted)
    layout.unread = [cell.unknown for cell in places if cell.unknown and not cell.words]
    _Body(layout, headings, stubs).read(body)
    return layout


def _cell(cell: TableCell, decimal_comma: bool) -> Cell:
    # Both branches of an undecided conditional may print the same typed number.
    typed = {
        cell.text.origins[n.start]: n for n in reversed(find_numbers(cell.text, decimal_comma))
    }
    numbers = sorted(typed.values(), key=lambda number: number.start)
    return Cell(cell.text, numbers, values_in(cell.text, numbers), cell.columns, cell.unknown)


def _spread(table: Table, cells: Grid) -> Grid:
    """A full rectangle, in which a spanning cell stands at every place that it covers."""
    grid = [[cell for cell in row for _ in range(cell.span)][:MAX_COLUMNS] for row in cells]
    width = max(map(len, grid), default=0)
    for row in grid:
        row += [Cell(Text(), [], []) for _ in range(width - len(row))]
    for top, (printed, row) in enumerate(zip(table.rows, cells, strict=True)):
        left = 0
        for source, cell in zip(printed.cells, row, strict=True):
            step = 1 if source.rows > 0 else -1
            for index in range(top + step, top + source.rows, step):
                if not 0 <= index < len(grid) or left >= width or grid[index][left].words:
                    break
                grid[index][left : left + cell.span] = [cell] * len(
                    grid[index][left : left + cell.span]
                )
            left += cell.span
    return grid


def _spread_centred_labels(body: Grid, ruled: list[bool]) -> None:
    """A label typed halfway down a ruled block, perhaps over two lines, is for all of it."""
    starts = [index for index in range(len(body)) if ruled[index] or index == 0]
    for start, end in pairwise([*starts, len(body)]):
        block = body[start:end]
        labels = list(dict.fromkeys(row[0] for row in block if row[0].words))
        is_centred = not block[0][0].words and 0 < len(labels) <= 2 < len(block)
        if is_centred and len(starts) > 1 and all(cell.span == 1 for cell in labels):
            labels[0].words = " ".join(cell.words for cell in labels)
            for row in block:
                row[0] = labels[0]


def _is_group_row(row: list[Cell]) -> bool:
    filled = {cell for cell in row if cell.words or (cell.unknown and cell is not row[0])}
    if len(filled) != 1 or len(row) < 2:
        return False
    (cell,) = filled
    return (cell is row[0] and not is_bare_value(cell.text, cell.values)) or (
        cell.span >= max(len(row) - 1, 2)
    )


def _header_height(grid: Grid, ruled: list[bool]) -> int:
    def has_results(row: list[Cell]) -> bool:
        return any(cell.values for cell in row[1:])

    def has_measurements(row: list[Cell]) -> bool:
        return any(not v.is_whole and v.digits > 2 for cell in row[1:] for v in cell.values)

    last = min(MAX_HEADER_ROWS, len(grid) - 1)
    height = next((index for index in range(1, last + 1) if ruled[index]), 0)
    # Numbers above the first rule are headings, such as sample sizes, unless they look measured.
    while height > 1 and (has_measurements(grid[height - 1]) or _is_data(grid, height - 1)):
        height -= 1
    if height == 0 and last > 0 and not has_measurements(grid[0]):
        is_stub_heading = not grid[0][0].words or len(grid[0]) > 2
        height = int(not has_results(grid[0]) or is_stub_heading)
    elif height == 1 and has_measurements(grid[0]) and all(ruled[1:]):
        height = 0
    while 0 < height < last and not _is_group_row(row := grid[height]):
        under_span = any(cell.span > 1 and cell.words for cell in grid[height - 1][1:])
        continues = not row[0].words or row[0] is grid[height - 1][0]
        if has_measurements(row) or not (under_span and (continues or not has_results(row))):
            break
        height += 1
    return height


def _is_data(grid: Grid, index: int) -> bool:
    """Whether a labelled row of numbers stands under headings that already name each column."""
    above, row = grid[index - 1], grid[index]
    named = all(cell.words and cell.span == 1 for cell in above[1:])
    return named and bool(row[0].words) and any(cell.values for cell in row[1:])


def _headings(header: Grid, column: int) -> list[str]:
    return [cell.words for cell in dict.fromkeys(row[column] for row in header) if cell.words]


def _label_columns(data: Grid, width: int) -> list[int]:
    """Columns of words, and leading columns of settings such as `n` while rows still need them."""
    stubs: list[int] = []
    for index in range(width):
        filled = [row[index] for row in data if row[index].words]
        values = [cell for cell in filled if cell.values]
        bare = [cell for cell in values if is_bare_value(cell.text, cell.values)]
        is_leading = len(stubs) == index and index < width - 1
        if not values or (index == 0 and len(bare) <= len(filled) / 2 and width > 1):
            stubs.append(index)
        elif is_leading and not _tell_rows_apart(data, stubs):
            stubs += [index] * _are_settings(values, is_first=index == 0)
    return stubs


def _are_settings(cells: list[Cell], *, is_first: bool) -> bool:
    """Settings are round, and they recur or run in order. A label is never checked, so be sure."""
    numbers = [value for cell in cells for value in cell.values]
    if is_first and all(number.is_whole for number in numbers):
        return len(cells) > 1 or len(numbers) == 1
    values = [number.value for number in numbers]
    is_round = all(value == int(value) or value == float(f"{value:.2e}") for value in values)
    recur = len(set(values)) <= len(values) / 2
    in_order = values in (sorted(values), sorted(values, reverse=True)) and len(set(values)) > 1
    is_short = all(value == float(f"{value:.1e}") for value in values)
    stands_alone = in_order and (is_short if is_first else all(n.is_whole for n in numbers))
    return is_round and len(numbers) == len(cells) and (recur or stands_alone)


def _tell_rows_apart(data: Grid, stubs: list[int]) -> bool:
    rows = [row for row in data if not _holds_only_asides(row, stubs)]
    keys = [tuple(row[index].words for index in stubs) for row in rows]
    return bool(stubs) and len(set(keys)) == len(keys) and all(key[-1] for key in keys)


def _holds_only_asides(row: list[Cell], stubs: list[int]) -> bool:
    """A row of standard errors in brackets, under the row of estimates."""
    filled = [cell for cell in row if cell.words]
    unlabelled = not any(row[index].words and row[index].span == 1 for index in stubs[-1:])
    return (
        unlabelled
        and bool(filled)
        and all(c.words[0] in "([±" for c in filled if c.values)
        and (any(cell.values for cell in filled))
    )


class _Body:
    def __init__(self, layout: Layout, headings: list[list[str]], stubs: list[int]) -> None:
        self.layout = layout
        self.headings = headings
        self.stubs = stubs
        self.leading = [index for place, index in enumerate(stubs) if place == index]
        self.parts: dict[tuple[int, Role, int], int] = {}
        self.seen: set[Cell] = set()

    def read(self, body: Grid) -> None:
        group, carried = "", dict.fromkeys(self.stubs, "")
        used: Counter[tuple[int, Role]] = Counter()
        for row in body:
            if _is_group_row(row):
                self.layout.labels.update(row)
                group, carried = max(cell.words for cell in row), dict.fromkeys(self.stubs, "")
                continue
            self.layout.labels.update(row[index] for index in self.leading)
            continues = bool(self.layout.rows) and _holds_only_asides(row, self.leading)
            if not continues:
                used = Counter()
                self._start_row(row, group, carried)
            for index, cell in enumerate(row):
                if (
                    index not in self.stubs
                    and cell not in self.seen
                    and cell not in self.layout.labels
                ):
                    self._place(cell, index, used, continues)
        for column, role, _ in self.parts:
            roles = [part[1] for part in self.parts if part[0] == column]
            roles.remove(role)
            labels = (Label(heading_for(text, role, bool(roles))) for text in self.headings[column])
            self.layout.columns.append(Line(tuple(labels), role, frozenset(roles)))

    def _start_row(self, row: list[Cell], group: str, carried: dict[int, str]) -> None:
        # A blank label means "as above", until a label to its left changes.
        same_as_above = True
        for index in self.stubs:
            words = row[index].words
            if words or not (same_as_above and index in self.leading):
                same_as_above &= words == carried[index]
                carried[index] = words
        labels = [Label(carried[index], " ".join(self.headings[index])) for index in self.leading]
        self.layout.rows.append(Line((Label(group), *labels)))

    def _place(
        self, cell: Cell, column: int, used: Counter[tuple[int, Role]], continues: bool
    ) -> None:
        self.seen.add(cell)
        for number, role in zip(cell.values, roles_of(cell.text, cell.values), strict=True):
            role = "extra" if continues and role == "value" else role
            if role == "extra" and announces_a_share(
                f"{self.layout.rows[-1]} {self.headings[column]}"
            ):
                role = "share"
            part = self.parts.setdefault((column, role, used[column, role]), len(self.parts))
            used[column, role] += 1
            self.layout.entries[len(self.layout.rows) - 1, part] = cell, number
