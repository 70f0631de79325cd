"""One call's changes to a session: all of its entries are committed, or none."""

import secrets
from typing import Any, Self

from practonaut.base.errors import Refusal
from practonaut.history.chain import link_after
from practonaut.services.host.session import Session
from practonaut.services.host.state import Delta
from practonaut.services.host.store.queries import Append, Store
from practonaut.v1.history_pb2 import Actor, Entry


class Transaction:
    """An async context manager. It commits at its end, and rolls back on an exception.

    An agent pays `cost` for each entry, or once if nothing changes. A refusal costs at most one.
    """

    def __init__(
        self, session: Session, store: Store, actor: Actor, request_id: str, *, cost: int = 1
    ) -> None:
        self.session = session
        self.entries: list[Entry] = []
        self.actor = actor
        self.request_id = request_id or secrets.token_hex(8)
        self._store = store
        self._cost = cost if actor.kind == Actor.AGENT else 0
        self._info = session.draft_info()
        self._link = session.link
        self._inverses: list[Delta[Any]] = []

    @classmethod
    def for_late_effects(
        cls, session: Session, store: Store, by: Actor.Kind.ValueType = Actor.AGENT
    ) -> Self:
        """For what an earlier input has led to since. It costs nothing more."""
        name = session.info.agent if by == Actor.AGENT else ""
        return cls(session, store, Actor(kind=by, name=name), "", cost=0)

    @property
    def revision(self) -> int:
        return self._info.revision

    @property
    def before(self) -> Delta[Any]:
        """The old value of everything that it has touched."""
        before: Delta[Any] = Delta()
        for inverse in reversed(self._inverses):
            before.items |= inverse.items
            before.parts |= inverse.parts
        return before

    def add(
        self, delta: Delta[Any], *, confirmed: bool = False, free: bool = False, **entry_fields: Any
    ) -> None:
        """Applies a change, and makes its entry. A `confirmed` one was made by the app itself."""
        session = self.session
        self._inverses.append(session.state.apply(delta) if confirmed else session.apply(delta))
        info = self._info
        info.revision += 1
        if not free:
            info.attempts += self._cost
        if self.actor.kind == Actor.PERSON:
            info.helped = True
        entry = session.state.entry_of(delta)
        entry.MergeFrom(
            Entry(
                revision=info.revision,
                actor=self.actor,
                hash=session.state.hash,
                confirmed=confirmed,
                attempts=info.attempts,
                request_id=self.request_id,
                time=info.changed,
                **entry_fields,
            )
        )
        self._link = entry.link = link_after(self._link, entry)
        self.entries.append(entry)

    def count_refusal(self) -> None:
        """Charges for a refused action that follows others, which are kept."""
        self._info.attempts += min(self._cost, 1)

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
        self._roll_back()
        if error is None:
            self._charge(self._cost)
        elif isinstance(error, Refusal):
            self._charge(min(self._cost, 1))

    def _is_idle_gesture(self) -> bool:
        """Whether a person has changed nothing. That must not mark the session as helped."""
        if self.actor.kind != Actor.PERSON or not self.entries:
            return False
        return bool(self.session.state.changed_nothing(self.entries, self.before))

    async def _commit(self) -> None:
        session = self.session
        new = [*zip(self.entries, map(session.state.entry_of, self._inverses), strict=True)]
        try:
            await self._store.appends.commit(Append(self._info, new))
        except BaseException:
            self._roll_back()
            raise
        session.info = self._info
        for entry in self.entries:
            session.on_commit(entry)
        session.notify_watchers()

    def _roll_back(self) -> None:
        self.session.apply(self.before)
        self.session.state.on_rollback()
        self._inverses.clear()

    def _charge(self, cost: int) -> None:
        """Uses up budget for a request that made no entry, once however often it is sent."""
        session = self.session
        if cost and not session.was_charged_for(self.request_id):
            info = session.draft_info()
            info.attempts += cost
            self._store.save(info, charged_request=self.request_id)
            session.info = info
            session.last_charged_request = self.request_id
