"""Giving each table its caption, which may stand above it, below it or around several."""

from engine.manuscript.document import Table

Item = Table | str


class CaptionScopes:
    """One list of tables and captions for each open environment."""

    def __init__(self) -> None:
        self._scopes: list[tuple[str, list[Item]]] = [("", [])]

    def add(self, item: Item) -> None:
        self._scopes[-1][1].append(item)

    def begin(self, name: str) -> None:
        self._scopes.append((name, []))

    def end(self, name: str) -> None:
        if any(name == opened for opened, _ in self._scopes[1:]):
            while self._close() != name:
                pass

    def prose(self) -> None:
        """Outside environments, a caption reaches only as far as the next paragraph."""
        if len(self._scopes) == 1:
            _pair(self._scopes[0][1])
            self._scopes[0][1].clear()

    def finish(self) -> None:
        while len(self._scopes) > 1:
            self._close()
        self.prose()

    def _close(self) -> str:
        name, items = self._scopes.pop()
        tables = _pair(items)
        is_float = name.rstrip("*").endswith(("table", "figure")) and not name.startswith("sub")
        if len(self._scopes) == 1:
            # Nothing encloses it, so only what is still unpaired can wait for a neighbour.
            tables = [table for table in tables if not table.caption]
        if not is_float:
            has_table = any(isinstance(item, Table) for item in items)
            self._scopes[-1][1].extend(tables if has_table else items)
        return name


def _pair(items: list[Item]) -> list[Table]:
    tables = [item for item in items if isinstance(item, Table)]
    if tables and len(tables) < len(items):
        above = isinstance(items[0], str)
        caption = ""
        for item in items if above else reversed(items):
            if isinstance(item, str):
                caption = item
            elif caption:
                item.caption = f"{item.caption} {caption}".strip()
    return tables
