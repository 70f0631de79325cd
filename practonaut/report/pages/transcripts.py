"""As much of each run's transcript as a page has room for."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from practonaut.base.errors import BadInput
from practonaut.report.folder import TRANSCRIPT, BenchFolder
from practonaut.report.format import Run
from practonaut.report.pages.gallery import Gallery, Picture
from practonaut.report.transcript import ToolCall, Turn

# In characters: of all the transcripts on a page, of one run's, and of one text.
_ROOM_ON_A_PAGE = 3_000_000
_ROOM_FOR_A_RUN = 200_000
_ROOM_FOR_A_TEXT = 20_000
# What the markup round a text takes.
_MARKUP = 100
# A transcript's pictures are added only until the page is this full.
_ROOM_FOR_PICTURES = 0.25
_SHRINK = 2


@dataclass(frozen=True)
class Passage:
    """A prompt, something that the model said, a call or a reply."""

    # Which of those it is. The template has a heading for each.
    kind: str
    text: str
    is_cut: bool
    picture: Picture | None = None
    picture_file: str | None = None


@dataclass
class TranscriptView:
    passages: list[Passage] = field(default_factory=list)
    turns: int = 0
    turns_left_out: int = 0
    # The most replies that the model was no longer shown.
    replies_left_out: int = 0
    is_cut: bool = False


class TranscriptReader:
    """Runs that are read first get the page's room first."""

    def __init__(self, folder: BenchFolder, gallery: Gallery) -> None:
        self._folder = folder
        self._gallery = gallery
        self._room = _ROOM_ON_A_PAGE

    def view(self, run: Run) -> TranscriptView | None:
        """None if the run has no transcript. One without passages had no room."""
        if TRANSCRIPT not in run.files:
            return None
        if self._room <= 0:
            return TranscriptView()
        transcript = self._folder.transcript(run)
        turns = transcript.turns
        view = TranscriptView(turns=len(turns), is_cut=transcript.is_cut)
        view.replies_left_out = max((turn.replies_left_out for turn in turns), default=0)
        room_at_start = self._room
        view.passages += self._passages(system=transcript.system_prompt, prompt=transcript.prompt)
        for done, turn in enumerate(turns):
            if room_at_start - self._room > _ROOM_FOR_A_RUN:
                view.turns_left_out = len(turns) - done
                break
            view.passages += self._of_turn(turn, run)
        return view

    def _of_turn(self, turn: Turn, run: Run) -> list[Passage]:
        passages = self._passages(reasoning=turn.reasoning, text=turn.text)
        for call in turn.calls:
            sent = json.dumps(call.arguments, ensure_ascii=False)
            passages += self._passages(call=f"{call.name} {sent}")
            passages.append(self._reply(call, run))
        return passages

    def _reply(self, call: ToolCall, run: Run) -> Passage:
        if call.reply is None:
            return self._passage("unanswered", "")
        kind = "refusal" if call.is_error else "reply"
        return self._passage(kind, call.reply, self._picture(call.picture, run), call.picture)

    def _picture(self, name: str | None, run: Run) -> Picture | None:
        if name is None or name not in run.files:
            return None
        key = run.files[name], _SHRINK
        if key in self._gallery or self._gallery.share_used < _ROOM_FOR_PICTURES:
            with suppress(BadInput):
                return self._gallery.screenshot(key, partial(self._folder.file, run, name), _SHRINK)
        return None

    def _passages(self, **texts: str) -> list[Passage]:
        return [self._passage(kind, text) for kind, text in texts.items() if text]

    def _passage(
        self, kind: str, text: str, picture: Picture | None = None, file: str | None = None
    ) -> Passage:
        shown = text[:_ROOM_FOR_A_TEXT]
        self._room -= len(shown) + _MARKUP
        return Passage(kind, shown, len(shown) < len(text), picture, file)
