"""The page's calls on tasks and sessions. Each public method is the call of that name."""

import shlex
from contextlib import suppress
from functools import lru_cache
from typing import Any

from practonaut.base.errors import BadInput, NoVerdict
from practonaut.base.messages import plain
from practonaut.client.connection import NoSession
from practonaut.client.owner import Owner
from practonaut.client.replies import Json, board_json, session_json, verdict_json
from practonaut.history.chain import world_hash
from practonaut.history.parts import parts_of, patch_from_json
from practonaut.kinds.diagram.actions import offered
from practonaut.kinds.diagram.apps import app_named, items_of
from practonaut.kinds.diagram.board.items import board_of
from practonaut.kinds.diagram.board.schematic import schematic
from practonaut.kinds.diagram.goals import describe
from practonaut.kinds.diagram.goals.catalogue import catalogue_for
from practonaut.kinds.diagram.traits import event_kinds, traits_of
from practonaut.v1.action_pb2 import Param
from practonaut.v1.history_pb2 import MODEL_ONLY, REAL_ENGINE
from practonaut.v1.host_pb2 import BENCH, DEMONSTRATION, PRACTICE, RECORDING, SessionInfo, Settings
from practonaut.worlds.instances import Instance, instance_of
from practonaut.worlds.library import listings

_SESSIONS_A_PAGE = 25
_PURPOSES = {"practice": [PRACTICE], "bench": [BENCH], "all": [PRACTICE, BENCH]}


class Playing:
    def __init__(self, owner: Owner) -> None:
        self._owner = owner
        self._passes_at = lru_cache(maxsize=1024)(self._passes)

    def ping(self) -> None:
        """Tells the page that the Player is there, and takes its token."""

    def tasks(self, language: str) -> list[Json]:
        cards = [
            _library_card(one.id, language) | {"candidate": one.candidate} for one in listings()
        ]
        for folder in self._own_tasks():
            with suppress(BadInput):
                cards.append(_card(folder, _instance(folder, 0, language)) | {"own": True})
        return cards

    def sessions(self, kind: str, text: str, page: int) -> Json:
        """A page, counted from 1, of the sessions that somebody has worked in."""
        found = self._owner.sessions(
            _SESSIONS_A_PAGE + 1,
            offset=min((page - 1) * _SESSIONS_A_PAGE, 2**31),
            purposes=_PURPOSES[kind],
            text=text.strip(),
            used_only=True,
        )
        return {
            "rows": [self._row(info) for info in found[:_SESSIONS_A_PAGE]],
            "hasMore": len(found) > _SESSIONS_A_PAGE,
        }

    def open(self, task: str, language: str) -> str:
        if task not in (*(one.id for one in listings()), *self._own_tasks()):
            raise BadInput(f'There is no task "{task}". Reload the list.')
        return self._open(_instance(task, 0, language), PRACTICE)

    def next_variant(self, session: str, language: str) -> str:
        info = self._owner.info(session)
        task, _ = self._source(info)
        return self._open(_instance(task, info.settings.seed + 1, language), PRACTICE)

    def translate(self, session: str, language: str) -> str:
        """Opens the same variant in another language."""
        info = self._owner.info(session)
        task, _ = self._source(info)
        return self._open(instance_of(task, info.settings.seed, language), PRACTICE)

    def example(self, session: str, language: str) -> str:
        """The example's session or, if that is untouched and in another language, a new one."""
        info = self._owner.info(session)
        if info.revision or info.language == language:
            return session
        return self.translate(session, language)

    def session(self, session: str, language: str) -> Json:
        """All that does not change. The entries come over the watch socket."""
        record = self._owner.record(session)
        world, start, traits = record.world, record.history.start, traits_of(record.world.app)
        board = app_named(world.app).read(parts := parts_of(start.parts))
        info = record.info
        task, is_translatable = info.task, False
        # The session can be shown all the same if its task has gone, or if it is a recording.
        with suppress(BadInput):
            task, _ = self._source(info)
            available = _instance(task, info.settings.seed, language).world.language
            is_translatable = available == language != info.language
        variant = f"seed{info.settings.seed}-{info.language}"
        file = f"{info.task.rpartition('/')[2]}-{variant}{traits.extension}"
        options = ["--seed", str(info.settings.seed), "--lang", info.language]
        return {
            "info": session_json(info),
            "prompt": world.prompt,
            "conditions": [*map(plain, describe(world.goal, board, language))],
            "board": board_json(board),
            "parts": parts,
            # With no engine, the page has the app load the start itself.
            "document": world.document.decode() if start.mode == MODEL_ONLY else None,
            "file": file,
            "checkCommand": shlex.join(["practonaut", "check", task, file, *options]),
            "isTranslatable": is_translatable,
            "terms": _terms(traits, language),
            "actions": {
                name: [_parameter(one, traits) for one in offered(name, traits)]
                for name in traits.actions
            },
        }

    def act(self, session: str, name: str, params: Json) -> int:
        return self._owner.as_person(session).act(name, params).revision

    def edit(self, session: str, patch: Json, base: int, request: str) -> int:
        return self._owner.edit(session, patch_from_json(patch), base, request).revision

    def undo(self, session: str) -> int:
        return self._owner.as_person(session).undo().revision

    def reset(self, session: str) -> int:
        return self._owner.as_person(session).reset().revision

    def check(self, session: str, language: str) -> Json:
        verdict = self._owner.as_person(session).check(language=language)
        return verdict_json(verdict) | {"language": language}

    def demonstrate(self, session: str) -> str:
        """Opens another session, which is nobody's result."""
        _, instance = self._source(self._owner.info(session))
        instance.required_oracle()
        return self._open(instance, DEMONSTRATION)

    def demonstrate_next(self, session: str) -> bool:
        """False once the reference is through."""
        info = self._demonstration(session)
        client, rest = (
            self._owner.as_agent(info),
            self._source(info)[1].required_oracle().reference[info.revision :],
        )
        if rest:
            client.greet("reference")
            client.act(rest[0].name, rest[0].params)
        return bool(rest)

    def end_demonstration(self, session: str) -> None:
        self._owner.delete(self._demonstration(session).id)

    def _row(self, info: SessionInfo) -> Json:
        """A person never finishes, so their result is that of the board as it stands."""
        has_result = info.helped and not info.ended
        passes = self._passes_at(info.id, info.revision) if has_result else None
        return session_json(info) | {"passes": passes}

    def _passes(self, session: str, revision: int) -> bool | None:
        """The revision is there for the cache."""
        with suppress(NoSession, NoVerdict):
            return self._owner.as_person(session).check().passed
        return None

    def _demonstration(self, session: str) -> SessionInfo:
        if (info := self._owner.info(session)).settings.purpose != DEMONSTRATION:
            raise BadInput("That session is no demonstration.")
        return info

    def _open(self, instance: Instance, purpose: Any) -> str:
        # The group may have been started with another idea of the browser than the caller's.
        has_engine = any(name.startswith("engine") for name in self._owner.group.processes())
        mode = REAL_ENGINE if has_engine else self._owner.mode
        return self._owner.open(
            instance.world, Settings(purpose=purpose, seed=instance.seed, mode=mode)
        ).id

    def _own_tasks(self) -> list[str]:
        known = self._owner.home.known()
        return sorted(str(folder) for folder in known if (folder / "world/world.json").is_file())

    def _source(self, info: SessionInfo) -> tuple[str, Instance]:
        """The task that a session is of. The host has only its world."""
        if info.settings.purpose == RECORDING:
            raise BadInput("A recording is of no task yet.")
        for task in *(one.id for one in listings() if one.id == info.task), *self._own_tasks():
            with suppress(BadInput):
                instance = instance_of(task, info.settings.seed, info.language)
                if world_hash(instance.world) == info.world:
                    return task, instance
        raise BadInput(
            "This session's task has been changed, moved or deleted. Open it again under Tasks."
        )


def _instance(task: str, seed: int, language: str) -> Instance:
    """In that language, if the task has it."""
    with suppress(BadInput):
        return instance_of(task, seed, language)
    return instance_of(task, seed)


@lru_cache(maxsize=256)
def _library_card(task: str, language: str) -> Json:
    return _card(task, _instance(task, 0, language))


def _card(task: str, instance: Instance) -> Json:
    world = instance.world
    preview = schematic(board_of(items_of(world.app, world.document).values()), largest=700).svg()
    return {
        "id": task,
        "name": world.task,
        "title": world.title,
        "level": world.level,
        "preview": preview,
    }


def _terms(traits: Any, language: str) -> dict[str, str]:
    """A board gives its colours by value, so each shade has its colour's word too."""
    catalogue = catalogue_for(language)
    shades = {shade: catalogue.word(one.name) for one in traits.palette for shade in one.shades}
    return {**catalogue.words, **shades}


def _parameter(parameter: Any, traits: Any) -> Json:
    colours = [colour.name for colour in traits.palette]
    by_kind = {
        Param.SHAPE: [shape.name for shape in traits.shapes],
        Param.EVENT: event_kinds(traits),
        Param.STROKE: colours,
        Param.FILL: colours,
    }
    return {
        "name": parameter.name,
        "kind": Param.Kind.Name(parameter.kind).lower(),
        "required": parameter.required,
        "isList": parameter.is_list,
        "choices": by_kind.get(parameter.kind, [*parameter.choices]),
    }
