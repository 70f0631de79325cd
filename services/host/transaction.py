"""One call's try at changing a board: all of its entries are committed, or none."""

import secrets
from typing import Any, Self

from practonaut.base.errors import Refusal
from practonaut.history.chain import link_after
from practonaut.services.host.kinds.diagram.layout.arranging import Place, provisional_places
from practonaut.services.host.kinds.diagram.state import Delta
from practonaut.services.host.session import Session
from practonaut.services.host.store.queries import Append, Store
from practonaut.v1.history_pb2 import Actor, Entry


class Transaction:
    """An async context manager. Leaving it by an exception takes every change back.

    An agent pays `cost` for each entry, or once if nothing changes. A refusal costs at most one.
    """

    def __init__(
        self, session: Session, store: Store, actor: Actor, request_id: str, *, cost: int = 1
    ) -> None:
        self.session = session
        self.entries: list[Entry] = []
        self._store = store
        self._actor = actor
        self._cost = cost if actor.kind == Actor.AGENT else 0
        self._request_id = request_id or secrets.token_hex(8)
        self._info = session.draft_info()
        self._link = session.link
        self._aliases = session.aliases
        self._inverses: list[Delta] = []
        self._provisional: set[Place] = set()

    @property
    def revision(self) -> int:
        return self._info.revision

    @property
    def before(self) -> Delta:
        """The old value of everything that it has touched."""
        before = Delta()
        for inverse in reversed(self._inverses):
            before.items |= inverse.items
            before.parts |= inverse.parts
        return before

    def add(self, delta: Delta, *, confirmed: bool = False, **kind: Any) -> None:
        """Applies a change. One that is `confirmed` came from the engine's own copy."""
        session, info = self.session, self._info
        self._inverses.append(session.state.apply(delta) if confirmed else session.apply(delta))
        info.revision += 1
        info.attempts += self._cost
        info.helped |= self._actor.kind == Actor.PERSON
        entry = delta.as_entry()
        entry.MergeFrom(
            Entry(
                revision=info.revision,
                actor=self._actor,
                hash=session.state.hash,
                confirmed=confirmed,
                attempts=info.attempts,
                request_id=self._request_id,
                time=info.changed,
                **kind,
            )
        )
        self._link = entry.link = link_after(self._link, entry)
        self.entries.append(entry)
        self._provisional.update(provisional_places(entry))

    def is_provisional(self, place: Place) -> bool:
        return place in self._provisional or place in self.session.provisional

    def name_new_items(self) -> None:
        """Lets the next action of a batch use their short ids, which a refusal gives back."""
        if self.session.aliases is self._aliases:
            self.session.aliases = self._aliases.fork()
        items = self.session.state.items
        self.session.aliases.learn(items[id] for id in self._inverses[-1].items if id in items)

    async def __aenter__(self) -> Self:
        self._store.appends.under_way += 1
        return self

    async def __aexit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        try:
            if error is None and self._is_idle_gesture():
                self.entries.clear()
            if error is None and self.entries:
                await self._commit()
                return
        finally:
            self._store.appends.under_way -= 1
        self._take_back()
        if error is None:
            self._charge(self._cost)
        elif isinstance(error, Refusal):
            self._charge(min(self._cost, 1))

    def _is_idle_gesture(self) -> bool:
        """Whether a person has changed nothing, which must not cost the agent its credit."""
        if self._actor.kind != Actor.PERSON or not self.entries:
            return False
        changed = self.session.state.effective(self.before)
        # An app notes in its parts that it has performed an action, even one without effect.
        is_action = self.entries[0].HasField("action")
        is_undo = self.entries[0].HasField("undo")
        return not is_undo and not changed.items and (is_action or not changed.parts)

    async def _commit(self) -> None:
        new = [*zip(self.entries, map(Delta.as_entry, self._inverses), strict=True)]
        try:
            await self._store.appends.commit(Append(self._info, new))
        except BaseException:
            self._take_back()
            raise
        self.session.info = self._info
        for entry in self.entries:
            self.session.note(entry)
        self.session.announce()

    def _take_back(self) -> None:
        self.session.apply(self.before)
        self.session.aliases = self._aliases

    def _charge(self, cost: int) -> None:
        session = self.session
        if cost and session.charged != self._request_id:
            info = session.draft_info()
            info.attempts += cost
            self._store.save(info, charged=self._request_id)
            session.info, session.charged = info, self._request_id
