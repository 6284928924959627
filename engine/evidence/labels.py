"""A printed table's labels, read against one cube's facets. No printed result is looked at."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from engine.evidence.lexicon import Lexicon, Overlap, same_name
from engine.evidence.vocabulary import ROLE_MEANINGS, SUMMARIES
from engine.evidence.words import Phrase, Word, meaning_form, phrase
from engine.manuscript.claims import Line

ROLE_BIT = 1 << 62
_ASSIGNMENT = re.compile(r"[^\s(]+\s*[=≈]\s*[-\d.,]+")
_COUNTS = ("seed", "run", "rep", "fold", "trial", "sim", "повтор", "запуск")


@dataclass(frozen=True, slots=True)
class Part:
    """One label of a line. Its words are the bits from `shift` up in the line's masks."""

    phrase: Phrase
    heading: Phrase
    shift: int

    @property
    def mask(self) -> int:
        return ((1 << len(self.phrase.words)) - 1) << self.shift


class Words:
    """A line's words. `required` must all be explained before its label alone may accuse."""

    def __init__(self, line: Line) -> None:
        self.line = line
        self.parts: list[Part] = []
        self.required = self.content = self.numbers = self.summaries = shift = 0
        for label in line.labels:
            words = phrase(label.text, printed=True)
            if shift + len(words.words) > 62:
                words = phrase("", printed=True)
            self.parts.append(Part(words, phrase(label.heading, printed=True), shift))
            self.content |= words.content << shift
            self.numbers |= words.numbers << shift
            self.required |= _required(label.text, words) << shift
            for meaning, mask in words.meanings().items():
                self.summaries |= (mask << shift) * (meaning in SUMMARIES)
            shift += len(words.words)
        if line.role != "value":
            self.required |= ROLE_BIT
            self.content |= ROLE_BIT


def _required(text: str, words: Phrase) -> int:
    """Not required: a set such as {4, 14}, and a remark such as `γ₃ = 1.4` on a Greek letter."""
    remarks = [found[0] for found in _ASSIGNMENT.finditer(text) if re.match(r"[α-ω]_?\d", found[0])]
    optional = {word.text for remark in remarks for word in phrase(remark, printed=True).words}
    if "{" in text:
        return 0
    return words.strict & sum(
        1 << i for i, word in enumerate(words.words) if word.text not in optional
    )


@dataclass(slots=True)
class Naming:
    """What one line says of one facet.

    `overlaps` is by label code. `whole` are the codes that it spells in full. `numbers` are its
    own numbers that stand for values of this facet.
    """

    overlaps: dict[int, Overlap] = field(default_factory=dict)
    whole: set[int] = field(default_factory=set)
    numbers: int = 0

    def add(self, code: int, printed: int, stored: int) -> None:
        overlap = self.overlaps.setdefault(code, Overlap())
        overlap.printed |= printed
        overlap.stored |= stored

    def finish(self, lexicon: Lexicon) -> None:
        self.whole = {
            code
            for code, overlap in self.overlaps.items()
            if not lexicon.telling[code] & ~overlap.stored
        }


def read_lines(lines: list[Words], lexicon: Lexicon) -> list[Naming]:
    namings = [Naming() for _ in lines]
    if not lexicon.phrases:
        return namings
    for words, naming in zip(lines, namings, strict=True):
        for part in words.parts:
            for code, overlap in lexicon.words_of(part.phrase).items():
                naming.add(code, overlap.printed << part.shift, overlap.stored)
        for meaning in ROLE_MEANINGS[words.line.role]:
            for code, stored in lexicon.forms.get(meaning_form(meaning), ()):
                naming.add(code, ROLE_BIT, stored)
    if lexicon.numbers:
        _bind_numbers(lines, namings, lexicon)
    for naming in namings:
        naming.finish(lexicon)
    return namings


def _bind_numbers(lines: list[Words], namings: list[Naming], lexicon: Lexicon) -> None:
    """A bare 5 is a value of this facet only if its name, or its whole series, says so."""
    series: dict[tuple[int, str], list[tuple[Naming, Part, int]]] = defaultdict(list)
    for words, naming in zip(lines, namings, strict=True):
        for position, part in enumerate(words.parts):
            for index, word in enumerate(part.phrase.words):
                if word.is_number:
                    series[position, word.named].append((naming, part, index))
    for (_, named), members in series.items():
        printed = {part.phrase.words[index] for _, part, index in members}
        name = phrase(named, printed=True) if named else members[0][1].heading
        by_name = any(same_name(name, stored) for stored in lexicon.number_names)
        renumbered = _counted_from_zero(printed, lexicon)
        if not _is_its_series([renumbered[word] for word in printed], lexicon, by_name=by_name):
            continue
        for naming, part, index in members:
            bit = 1 << index + part.shift
            naming.numbers |= bit
            # The `n` of `n = 50` is explained along with its number.
            bits = bit | (bit >> 1 if named and by_name else 0)
            for code, stored in lexicon.holding(renumbered[part.phrase.words[index]]):
                naming.add(code, bits, stored)


def _counted_from_zero(printed: set[Word], lexicon: Lexicon) -> dict[Word, Word]:
    """Folds 1 to 5 in print are often 0 to 4 in the file."""
    count = len({word.text for word in printed})
    from_one = {word.text for word in printed} == {str(n) for n in range(1, count + 1)}
    if from_one and count > 1 and set(lexicon.numbers) == {str(n) for n in range(count)}:
        return {word: Word("", (str(int(word.text) - 1),)) for word in printed}
    return {word: word for word in printed}


def _is_its_series(printed: list[Word], lexicon: Lexicon, *, by_name: bool) -> bool:
    distinct = {word.spellings: word for word in printed}.values()
    found = [word for word in distinct if any(lexicon.holding(word))]
    if by_name:
        return bool(found)
    if not lexicon.facet.identifies or len(found) < 2:
        return False
    # Small whole numbers occur in any facet, so they must also be most of what it holds.
    if all(re.fullmatch(r"[0-2]?\d", word.spellings[0]) for word in found):
        return len(found) >= 0.8 * len(distinct) and len(found) >= 0.6 * len(lexicon.numbers)
    return len(found) >= 0.5 * len(distinct)


@dataclass(slots=True)
class Mention:
    """What a caption says of one facet. `fixed` are the codes that `N = 500` allows, if it does."""

    strength: dict[int, float]
    fixed: set[int] | None = None
    setting: str = ""


def read_caption(caption: str, lexicon: Lexicon) -> Mention:
    words = phrase(caption, printed=True)
    mention = Mention({})
    if not lexicon.phrases:
        return mention
    for code, overlap in lexicon.words_of(words).items():
        if told := lexicon.telling[code] & overlap.stored:
            mention.strength[code] = 1.0 if told == lexicon.telling[code] else 0.3
    if not (lexicon.facet.identifies and lexicon.has_numbers.all()):
        return mention
    for index, word in enumerate(words.words):
        following = words.words[index + 1].text if index + 1 < len(words.words) else ""
        if not word.assigned or following.startswith(_COUNTS):
            continue
        name = phrase(word.named, printed=True)
        if any(same_name(name, stored, wholly=True) for stored in lexicon.number_names):
            # A list such as `n = 50, 100` goes on in the words after it.
            listed = [word, *_numbers_after(words, index)]
            codes = {code for number in listed for code, _ in lexicon.holding(number)}
            mention.fixed = (mention.fixed or set()) | codes
            mention.setting = f"{word.named} = {word.text}"
            mention.strength |= dict.fromkeys(codes, 1.0)
    return mention


def _numbers_after(words: Phrase, index: int) -> list[Word]:
    listed = [Word(part, (part,)) for part in words.words[index].text.split(",")]
    for word in words.words[index + 1 :]:
        if word.is_number:
            listed.append(word)
        elif word.text not in ("and", "or", "to", "і", "та"):
            break
    return listed
