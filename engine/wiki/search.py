"""Full-text search over pages, with SQLite's FTS5."""

import re
import sqlite3
import unicodedata
from collections.abc import Iterable
from contextlib import closing

from engine.errors import InputError, Unavailable
from engine.wiki.pages import Page

MAX_QUERY_WORDS = 64
_APOSTROPHES = re.compile("['’ʼ`]")
_WORD = re.compile(r"[^\W_]+")
_RANKED = "SELECT rowid FROM page WHERE page MATCH ? ORDER BY bm25(page, 12, 8, 3, 1), rowid"


def fold(text: str) -> str:
    return _APOSTROPHES.sub("", unicodedata.normalize("NFC", text)).casefold()


def has_fts5() -> bool:
    with closing(sqlite3.connect(":memory:")) as database:
        try:
            database.execute("CREATE VIRTUAL TABLE probe USING fts5(text)")
        except sqlite3.OperationalError:
            return False
    return True


def search(pages: Iterable[Page], query: str) -> list[Page]:
    """Pages with the query as their name, then with all its words, else with any of them."""
    words = _WORD.findall(fold(query))
    if not words or len(words) > MAX_QUERY_WORDS:
        raise InputError(f"a query needs from 1 to {MAX_QUERY_WORDS} words")
    if not has_fts5():
        raise Unavailable("this Python's SQLite has no FTS5", fix="See `zvirka doctor`.")
    listed = list(pages)
    terms = [f'"{_stem(word)}"*' if len(word) > 2 else f'"{word}"' for word in words]
    every = " AND ".join(terms)
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE VIRTUAL TABLE page USING fts5(title, names, fields, body)")
        database.executemany(
            "INSERT INTO page (rowid, title, names, fields, body) VALUES (?, ?, ?, ?, ?)",
            ((number, *map(fold, _columns(page))) for number, page in enumerate(listed)),
        )

        def matching(expression: str) -> list[Page]:
            return [listed[number] for (number,) in database.execute(_RANKED, (expression,))]

        hits = matching(f"{{title names}}: ({every})") + matching(every)
        hits = hits or matching(" OR ".join(terms))
    named = [page for page in listed if words in _names(page)]
    return list(dict.fromkeys(named + hits))


def _stem(word: str) -> str:
    # FTS5 has no Ukrainian stemmer. Without its ending, a word's prefix finds its other cases.
    stem = re.sub("(ами|ями|ого|ому|ів|ої|ий|ій|их|ах|ях|ою|ею|ом|[аяуюіиеоь])$", "", word)
    return stem if len(stem) >= 4 else word


def _aliases(page: Page) -> list[str]:
    aliases = page.fields.get("aliases")
    return [str(alias) for alias in aliases] if isinstance(aliases, list) else []


def _names(page: Page) -> list[list[str]]:
    names = (page.title, page.slug, page.id, *_aliases(page))
    return [_WORD.findall(fold(name)) for name in names]


def _columns(page: Page) -> tuple[str, str, str, str]:
    fields = " ".join(str(value) for value in page.fields.values() if value)
    return page.title, " ".join([page.slug, *_aliases(page)]), fields, page.body


def filter_pages(pages: Iterable[Page], query: str) -> list[Page]:
    """For a list that narrows as one types, so a word may be any part of a name."""
    words = fold(query).split()

    def names(page: Page) -> str:
        return fold(
            " ".join([page.id, page.title, *_aliases(page), str(page.fields.get("tags", ""))])
        )

    return [page for page in pages if not words or all(map(names(page).__contains__, words))]
