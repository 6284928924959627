"""Tables that a JSON object holds by columns, as R's and pandas' writers store them."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class ColumnTable:
    """`pointers` gives each field of each row its place under the object. `used` are its keys."""

    rows: list[dict[str, Any]]
    pointers: list[dict[str, str]]
    used: set[str]


def escaped(key: str) -> str:
    return key.replace("~", "~0").replace("/", "~1")


def table_in(node: dict[str, Any]) -> ColumnTable | None:
    return _split(node) or _by_columns(node)


def _is_flat(items: Any) -> bool:
    return isinstance(items, list) and not any(isinstance(item, dict | list) for item in items)


def _split(node: dict[str, Any]) -> ColumnTable | None:
    """`{"columns": [...], "index": [...], "data": [[...], ...]}`"""
    names, data, index = node.get("columns"), node.get("data"), node.get("index")
    if not (isinstance(names, list) and isinstance(data, list) and _is_flat(names)):
        return None
    if not all(_is_flat(row) and len(row) == len(names) for row in data):
        return None
    rows = [dict(zip(map(str, names), row, strict=True)) for row in data]
    pointers = [
        {str(name): f"/data/{r}/{c}" for c, name in enumerate(names)} for r in range(len(rows))
    ]
    if isinstance(index, list) and _is_flat(index) and len(index) == len(rows):
        rows = [{"index": label} | row for label, row in zip(index, rows, strict=True)]
    return ColumnTable(rows, pointers, {"columns", "data", "index"})


def _by_columns(node: dict[str, Any]) -> ColumnTable | None:
    """`{"method": [...], "mse": [...]}`, or the same with `{"0": ..., "1": ...}` for each list."""
    columns: dict[str, list[Any]] = {}
    for name, items in node.items():
        if isinstance(items, dict) and list(items) == [str(i) for i in range(len(items))]:
            items = list(items.values())
        if _is_flat(items) and len(items) > 1:
            columns[name] = items
    labels = next((c for c in columns.values() if all(isinstance(x, str) for x in c)), None)
    height = len(labels or next(iter(columns.values()), []))
    columns = {name: items for name, items in columns.items() if len(items) == height}
    # Without words, only a leading list of rising whole numbers, such as `n`, labels the others.
    first = next(iter(columns.values()), [])
    counts_up = all(isinstance(x, float) and x.is_integer() for x in first) and first == sorted(
        set(first)
    )
    if len(columns) < 2 or not (labels or counts_up):
        return None
    rows = [{name: items[r] for name, items in columns.items()} for r in range(height)]
    pointers = [{name: f"/{escaped(name)}/{r}" for name in columns} for r in range(height)]
    return ColumnTable(rows, pointers, set(columns))
