"""A list that keeps its cursor when its items change."""

from collections.abc import Iterable

from textual.binding import Binding
from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option


class Choices(OptionList):
    BINDINGS = [
        Binding("j", "cursor_down", show=False),
        Binding("k", "cursor_up", show=False),
        Binding("g", "first", show=False),
        Binding("G", "last", show=False),
    ]

    @property
    def current(self) -> str | None:
        option = self.highlighted_option
        return option.id if option else None

    def fill(self, items: Iterable[tuple[str, Content]], *, keep: bool = True) -> None:
        """With `keep`, the cursor stays on its item, or on its line if the item is gone."""
        key, line, top = self.current, self.highlighted or 0, self.scroll_y
        options = [Option(prompt, id=name) for name, prompt in dict(items).items()]
        keys = [option.id for option in options]
        with self.prevent(OptionList.OptionHighlighted):
            self.set_options(options)
            if options:
                wanted = keys.index(key) if key in keys else min(line, len(options) - 1)
                self.highlighted = wanted if keep else 0
        if keep and top:
            self.call_after_refresh(self._restore_scroll, top)

    def _restore_scroll(self, top: float) -> None:
        self.scroll_to(y=top, animate=False, immediate=True)
        self.scroll_to_highlight()

    def point_at(self, key: str) -> None:
        index = next((i for i, option in enumerate(self.options) if option.id == key), None)
        if index is not None:
            with self.prevent(OptionList.OptionHighlighted):
                self.highlighted = index
