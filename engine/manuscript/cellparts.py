"""The parts of a table cell such as `0.31 ± 0.02 [0.28, 0.34]`, and of the heading above it."""

import re

from engine.manuscript.claims import Role
from engine.manuscript.document import Text
from engine.manuscript.nonclaims import why_not_a_claim
from engine.manuscript.numbers import Number

_WORD = re.compile(r"(?<![\^_\w])[^\W\d_]{2,}|=")
_ASIDE = re.compile(r"\s*(\[[^]]*\]|\([^)]*\)|±.*)")


def values_in(text: Text, numbers: list[Number]) -> list[Number]:
    """The results that a cell prints. A cell that opens with a word or a set is a label."""
    values = [n for n in numbers if not why_not_a_claim(text, n, is_value_cell=True)]
    if not values or values[0] is not numbers[0]:
        return []
    opening = text.chars[: values[0].left]
    if _WORD.search(opening) or "{" in opening:
        return []
    # After a word, as in `16.55 (April 2020)`, the rules of prose apply.
    word = _WORD.search(text.chars, values[0].right)
    return [n for n in values if not word or n.start < word.start() or not why_not_a_claim(text, n)]


def is_bare_value(text: Text, values: list[Number]) -> bool:
    """Whether the cell is a number and no more, as opposed to `60% coverage`."""
    return bool(values) and not _WORD.search(text.chars, values[0].right)


def roles_of(text: Text, values: list[Number]) -> list[Role]:
    chars = text.chars
    roles: list[Role] = []
    for index, number in enumerate(values):
        before = chars[values[index - 1].right if index else 0 : number.left]
        following = values[index + 1] if index + 1 < len(values) else None
        between = chars[number.right : following.left].strip() if following else ""
        if roles and roles[-1] == "lower":
            roles.append("upper")
        elif "±" in before or "+/-" in before:
            roles.append("spread")
        elif between in (",", ";", "to", "–", "-") and (
            re.search(r"[(\[]", before) or (between != "," and len(values) == 2)
        ):
            roles.append("lower")
        elif roles:
            roles.append("share" if number.percent and not values[0].percent else "extra")
        else:
            roles.append("value")
    return roles


def announces_a_share(labels: str) -> bool:
    return bool(re.search(r"\b(?:[nN]|No\.?)\s*\(\s*%\s*\)", labels))


def heading_for(heading: str, role: Role, has_other_parts: bool) -> str:
    """In `Bias [95% CI]` the brackets speak of the interval, not of the estimate."""
    if role != "value" or not has_other_parts:
        return heading
    return _ASIDE.sub("", heading) or heading
