"""A column of text as numbers, with the decimal mark settled column by column."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from engine.results.sheet import Floats

_MISSING = {"", "na", "n/a", "nan", "-nan", "null", "none", "nil", "-", "–", "—", "--", "."}
_MISSING |= {"inf", "-inf", "+inf", "infinity", "-infinity", "<na>", "#n/a", "#div/0!", "#value!"}
_DECORATION = re.compile(r"^['=]?[$€£]?|(?<=\d)[ \u00a0\u202f\u2009'](?=\d{3}(?!\d))|\s*[%€₴]$")
_NUMBER = re.compile(r"[-+]?(?:[0-9][0-9.,]*|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?")
_GROUPED = {mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(?:\{mark}\d{{3}})+") for mark in ",."}


def _bare(text: str) -> str:
    return _DECORATION.sub("", unicodedata.normalize("NFKC", text).strip().replace("−", "-"))


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(_bare(text)))


def is_missing(text: str) -> bool:
    return text.strip().lower() in _MISSING


def decimal_mark(texts: Sequence[str]) -> str | None:
    """The mark that these numbers show to be decimal. `1,234` alone shows nothing."""
    for text in texts:
        digits = _bare(text)
        if _NUMBER.fullmatch(digits) and (at := max(digits.rfind(","), digits.rfind("."))) >= 0:
            if not _GROUPED[digits[at]].fullmatch(digits):
                return digits[at]
    return None


def as_numbers(texts: Sequence[str], usual_mark: str) -> Floats | None:
    """None if this is a column of labels. A gap, or a stray word among numbers, is NaN."""
    try:
        if any("_" in text for text in texts[:50]):
            raise ValueError
        values = np.array(texts, dtype=np.float64)
    except ValueError:
        present = [text for text in texts if not is_missing(text)]
        if sum(map(is_number, present[:500])) <= len(present[:500]) / 2:
            return None
        mark = decimal_mark(present) or ("." if "," not in "".join(present) else usual_mark)
        values = np.array([_parse(text, mark) for text in texts])
    values[np.isinf(values)] = np.nan
    return values


def _parse(text: str, mark: str) -> float:
    digits = _bare(text)
    if not _NUMBER.fullmatch(digits):
        return np.nan
    other = "." if mark == "," else ","
    if _GROUPED[other].fullmatch(digits.partition(mark)[0]):
        digits = digits.replace(other, "")
    try:
        return float(digits.replace(",", "."))
    except ValueError:
        return np.nan
