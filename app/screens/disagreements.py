"""Stored opinions on one passage, side by side and word for word."""

from pathlib import Path
from typing import TYPE_CHECKING

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from app.display import safe
from app.operations.reviews import Reviews, list_reviews
from app.screens.pane import Pane
from app.widgets.choices import Choices
from app.widgets.marks import mark, plain
from engine.findings import counted
from engine.records.reviews import Opinion, Review

if TYPE_CHECKING:
    from app.workbench import Workbench

_NONE = "No opinions are stored. They are read from records/review/, here and in each track."
_STATES = {"changed": "stale: the file has changed since", "missing": "stale: the file is gone"}


class OpinionBox(VerticalScroll):
    BINDINGS = [Binding("j", "scroll_down", show=False), Binding("k", "scroll_up", show=False)]

    def __init__(self, opinion: Opinion) -> None:
        verdict = plain(opinion.verdict or "no verdict", "bold")
        note = plain("An illustration, not a real review.", "italic $text-warning")
        heading = Content("\n").join([verdict, *[note] * opinion.illustration])
        super().__init__(
            Static(heading), Static(Content("\n" + safe(opinion.text).expandtabs(4))), classes="box"
        )
        self.border_title = plain(
            f"{opinion.by} ({opinion.family})" if opinion.family else opinion.by
        )
        self.border_subtitle = plain(str(opinion.date))


class DisagreementsPane(Pane):
    KEYS = (
        ("Enter", "go to the opinions, to scroll them; Tab moves between them"),
        ("Esc", "back to the list"),
        ("≠  =", "the verdicts differ; they are the same"),
    )
    BINDINGS = [Binding("escape,backspace", "back", show=False)]

    def __init__(self, bench: "Workbench", *, id: str) -> None:
        super().__init__(bench, id=id)
        self.list = Choices(id="review-list", classes="box")
        self.passage = Static(id="passage")
        self.columns = Horizontal(id="opinions")
        self.reviews: dict[str, Review] = {}
        self.faults = Content("")
        self.shown: list[Opinion] = []

    def compose(self) -> ComposeResult:
        yield self.list
        yield self.passage
        yield self.columns

    def first_focus(self) -> Widget:
        return self.list

    def place(self) -> tuple[Path, int | None] | None:
        review = self.reviews.get(self.list.current or "")
        if review is None or review.state == "missing":
            return None
        return self.bench.root / review.file, review.line

    def load(self) -> None:
        self.bench.jobs.start("reviews", lambda: list_reviews(self.bench.root), self._loaded)

    def action_back(self) -> None:
        self.list.focus()

    def _loaded(self, result: Reviews) -> None:
        self.reviews = {f"{r.file} {r.label} {r.sha256}": r for r in result.reviews}
        self.faults = Content("").join(
            Content.assemble("\n", mark(f.severity), " ", plain(f"{f.place}: {f.message}"))
            for f in result.findings[:3]
        )
        self.list.fill((key, _entry(review)) for key, review in self.reviews.items())
        differ = sum(review.disagreement for review in result.reviews)
        self.list.border_title = plain(
            f"{counted(differ, 'disagreement')} in {counted(len(self.reviews), 'passage')}"
        )
        self._show()

    @on(Choices.OptionHighlighted)
    def _show(self) -> None:
        review = self.reviews.get(self.list.current or "")
        text = plain(_NONE if review is None else review.excerpt or review.file, "italic")
        if review and review.state in _STATES:
            text = Content.assemble(mark("warning", _STATES[review.state]), "\n", text)
        self.passage.update(Content.assemble(text, self.faults))
        if (opinions := review.opinions if review else []) != self.shown:
            self.shown = opinions
            if self.columns.has_focus_within:
                self.list.focus()
            self.columns.remove_children()
            self.columns.mount_all(map(OpinionBox, opinions))

    @on(Choices.OptionSelected)
    def _chosen(self) -> None:
        self.screen.focus_next(OpinionBox)


def _entry(review: Review) -> Content:
    verdicts = " / ".join(opinion.verdict or "no verdict" for opinion in review.opinions)
    is_agreed = not review.disagreement and sum(bool(o.verdict) for o in review.opinions) > 1
    sign = (
        ("≠ ", "bold $text-error") if review.disagreement else ("= " if is_agreed else "· ", "dim")
    )
    place = f"{review.file}:{review.line}" if review.line else review.file
    stale = plain("stale", "bold $text-warning") + " " if review.state != "current" else ""
    return Content.assemble(
        sign,
        stale,
        plain(verdicts, "bold"),
        "  ",
        plain(review.label or ""),
        "  ",
        plain(place, "dim"),
    )
