"""The factors by which a table may print what is stored: per cent, and powers of ten."""

import re
from dataclasses import dataclass

from engine.manuscript.claims import PrintedTable

_POWER = re.compile(r"(?<![\d.])10\s*\^\s*[-−]?\s*(\d{1,2})|[×·x]\s*1((?:,?0){2,9})\b|\b1e-?(\d)\b")
_UNITS = {r"\b(?:ms|мс)\b": 1e3, r"\bthousands?\b|\bтис\b": 1e-3, r"\bmillions?\b|\bмлн\b": 1e-6}
_SUFFIXES = {"k": 1e-3, "K": 1e-3, "M": 1e-6, "B": 1e-9, "G": 1e-9}
_PERCENT = re.compile(r"%(?!\s*(?:CI|ДІ|\w*\s*conf))|per ?cent|відсот|\bpp\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Scale:
    """Printed = stored × `factor`. One that the table does not announce needs witnesses."""

    factor: float
    announced: bool = True

    def __str__(self) -> str:
        return "as a percentage" if self.factor == 100 else f"times {self.factor:g}"


def powers_in(text: str) -> list[int]:
    return [int(power or short or zeros.count("0")) for power, zeros, short in _POWER.findall(text)]


def scales_at(table: PrintedTable, place: tuple[int, int]) -> tuple[Scale, ...]:
    lines = (table.rows[place[0]], table.columns[place[1]])
    labels = " ".join(label.text for line in lines for label in line.labels)
    text = f"{labels} {table.caption}"
    factors = [factor for unit, factor in _UNITS.items() if re.search(unit, labels)]
    # "×10³" is written both for what was done to the number and for what undoes it.
    factors += [10.0 ** (sign * power) for power in powers_in(text) for sign in (1, -1)]
    factors += [_SUFFIXES[suffix]] if (suffix := table.entries[place].number.suffix) else []
    is_percent = table.entries[place].number.percent or bool(_PERCENT.search(text))
    scales = {1.0: Scale(1), 100.0: Scale(100, is_percent)} | {f: Scale(f) for f in factors}
    return tuple(scales.values())
