"""Asking for a line number."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import ModalScreen
from textual.widgets import Input


class LinePrompt(ModalScreen[int | None]):
    AUTO_FOCUS = "Input"
    BINDINGS = [Binding("escape", "dismiss", show=False)]

    def compose(self) -> ComposeResult:
        yield Input(placeholder="Go to line", restrict=r"[0-9]{0,7}")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(int(event.value) if event.value else None)
