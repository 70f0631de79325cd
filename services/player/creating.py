"""The page's calls for making a task. Each is given all the drawings, and starts afresh."""

import re
from base64 import b64decode
from collections import defaultdict
from dataclasses import replace
from itertools import count

from practonaut.apps import app_of, blank_document, usable_document
from practonaut.authoring.drafts import Draft, Options, draft_from, finished, picture_of, write_task
from practonaut.authoring.takes import confirm
from practonaut.board.items import board_of
from practonaut.client.owner import Owner
from practonaut.client.replies import Json
from practonaut.errors import BadInput
from practonaut.files import blaming
from practonaut.goals import describe
from practonaut.traits import APPS, traits_of
from practonaut.v1.host_pb2 import RECORDING, Settings
from practonaut.v1.world_pb2 import World

_FOLDER_NAME = re.compile(r"\w[\w.-]{0,79}")


class Creating:
    """A file is `{name, data}`, in base64. A `job` has a `start`, its `takes`, and options."""

    def __init__(self, owner: Owner) -> None:
        self._owner = owner

    def apps(self) -> list[Json]:
        """A blank file of each."""
        return [
            {"name": f"{app}{traits_of(app).extension}", "data": "", "blank": True} for app in APPS
        ]

    def record(self, start: Json) -> str:
        app = app_of(start["name"])
        world = World(task="recording", app=app, document=_document(app, start))
        return self._owner.open(world, Settings(purpose=RECORDING)).id

    def end_recording(self, session: str) -> None:
        if self._owner.info(session).settings.purpose == RECORDING:
            self._owner.delete(session)

    def propose(self, job: Json) -> Json:
        drafts = self._drafts(job)
        takes = [_take(draft) for draft in drafts]
        if len(drafts) == 1:
            return {"takes": takes, "contradictory": False}
        found = confirm(drafts[0], drafts[1], self._owner)
        for take, own in zip(takes, (found.only_first, found.only_second), strict=True):
            take["alone"] = own
        return {"takes": takes, "contradictory": found.contradictory}

    def save(self, job: Json, dropped: list[str], name: str, title: str, prompt: str) -> str:
        if not _FOLDER_NAME.fullmatch(name):
            raise BadInput("A name has only letters, digits, dots and hyphens, and at most 80.")
        folder = self._owner.home.folder("tasks") / name
        if folder.exists():
            raise BadInput(f'There is a task "{name}" already. Choose another name.')
        draft, *second = self._drafts(job)
        if second and confirm(draft, second[0], self._owner).contradictory:
            raise BadInput("The two takes contradict each other. Keep one of them.")
        draft.make_optional(dropped)
        draft.options = replace(
            draft.options, name=name, title=title.strip() or name, prompt=prompt.strip()
        )
        write_task(finished(draft, self._owner), draft, folder)
        return str(folder)

    def _drafts(self, job: Json) -> list[Draft]:
        app = app_of(job["start"]["name"])
        start = _document(app, job["start"])
        options = Options(
            "draft",
            "Draft",
            "",
            job["language"],
            job["layout"],
            job["freeLayout"],
            job["backwards"],
        )
        return [
            draft_from(app, start, _document(app, take), options, self._owner)
            for take in job["takes"][:2]
        ]


def _document(app: str, file: Json) -> bytes:
    with blaming(file["name"]):
        return (
            blank_document(app)
            if file.get("blank")
            else usable_document(app, b64decode(file["data"]))
        )


def _take(draft: Draft) -> Json:
    found = describe(
        draft.world.goal, board_of(draft.proposal.start.values()), draft.options.language
    )
    # Ids shift from one proposal to the next, so the page remembers a tick by the key.
    counts: defaultdict[str, count[int]] = defaultdict(count)
    conditions = [
        {"id": one.id, "text": one.text, "key": f"{one.formal} {next(counts[one.formal])}"}
        for one in found
    ]
    return {
        "conditions": conditions,
        "alone": [],
        "notes": draft.notes,
        "picture": picture_of(draft),
    }
