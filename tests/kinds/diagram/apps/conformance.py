"""What every app must do. Subclass `Conformance`, and name the app and one of its tasks."""

from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from practonaut.base.errors import BadInput, Outage, Refusal
from practonaut.kinds.diagram.agents.random_moves import random_move
from practonaut.kinds.diagram.apps import app_named, blank_document, items_of, usable_document
from practonaut.kinds.diagram.traits import traits_of
from practonaut.services.checker.kinds.diagram.parsers import read_file
from practonaut.v1.history_pb2 import MODEL_ONLY
from practonaut.worlds.instances import instance_of
from tests.boards import client_on, seen, world

seeds = st.integers(0, 2**32)


class Conformance:
    app: str
    # Its board should have every kind of item that the app's actions work on.
    task: str

    # The actions that the task's start gives no chance to take.
    impossible_actions = frozenset()

    @pytest.fixture(scope="class")
    @classmethod
    def start(cls):
        return instance_of(cls.task).world

    def step_at_random(self, client, chance):
        """Gives the name of the action, if it was taken."""
        roll = chance.random()
        move = random_move(seen(client), traits_of(self.app), chance)
        try:
            client.undo() if roll < 0.1 else client.reset() if roll < 0.12 else client.act(**move)
        except Refusal as refusal:
            assert "something else than expected" not in refusal.message, move  # noqa: PT017
            return None
        return move["name"] if roll >= 0.12 else None

    def test_the_reader_the_checker_and_the_app_read_a_document_alike(self, owner, start):
        loaded = owner.convert(self.app, start.document).data
        items = items_of(self.app, start.document)
        assert items
        assert items == read_file(self.app, start.document).items
        assert items.keys() == items_of(self.app, loaded).keys()
        assert owner.convert(self.app, loaded).data == loaded

    def test_every_offered_action_can_be_taken(self, owner, start):
        chance = Random(0)
        taken = set()
        for _ in range(12):
            client = client_on(owner, start)
            taken |= {self.step_at_random(client, chance) for _ in range(40)}
        assert set(traits_of(self.app).actions) - taken == self.impossible_actions

    @settings(max_examples=25)
    @given(seed=seeds)
    def test_model_app_and_checker_agree(self, owner, start, seed):
        client, chance = client_on(owner, start), Random(seed)
        for _ in range(25):
            self.step_at_random(client, chance)
        assert client.check().hash == client.finish().hash
        record = owner.record(client.id)
        owner.reenact(record.world, record.history)
        assert owner.check_file(start, record.export).passed == record.info.verdict.passed

    @settings(max_examples=10)
    @given(seed=seeds)
    def test_the_model_alone_satisfies_the_checker(self, owner, start, seed):
        if traits_of(self.app).needs_browser:
            with pytest.raises(Outage, match="practonaut setup"):
                client_on(owner, start, mode=MODEL_ONLY)
            return
        client, chance = client_on(owner, start, mode=MODEL_ONLY), Random(seed)
        for _ in range(40):
            self.step_at_random(client, chance)
        assert client.finish().revision == client.observe().revision

    @settings(max_examples=3)
    @given(seed=seeds)
    def test_interleaved_sessions_end_as_they_do_alone(self, owner, start, seed):
        def exports(order):
            players = [(client_on(owner, start), Random(seed + number)) for number in range(4)]
            for number in order:
                self.step_at_random(*players[number])
            return [owner.export(client.id).data for client, _ in players]

        assert exports([0, 1, 2, 3] * 15) == exports(sorted([0, 1, 2, 3] * 15))

    def test_it_draws_pictures(self, owner, start):
        assert owner.convert(self.app, start.document, "png").data.startswith(b"\x89PNG")
        assert b"<svg" in owner.convert(self.app, start.document, "svg").data

    def test_a_blank_document_takes_a_step(self, owner):
        client = client_on(owner, world(blank_document(self.app), app=self.app))
        client.act("add_step", {"label": "Never added"})
        assert client.finish().passed

    def test_labels_can_be_replaced(self, start):
        id, item = next(
            one
            for one in items_of(self.app, start.document).items()
            if getattr(one[1], "label", "")
        )
        relabelled = app_named(self.app).relabel(start.document, {item.label: "<Ü & 完>"})
        assert items_of(self.app, relabelled)[id].label == "<Ü & 完>"

    @settings(max_examples=150)
    @given(data=st.data())
    def test_a_damaged_document_is_read_or_refused_with_a_reason(self, start, data):
        at = data.draw(st.integers(0, len(start.document) - 1))
        junk = data.draw(
            st.sampled_from([b"", b"null", b"1e999", b'"', b"[]", b"{}", b"-", b"\xff", b"<", b"0"])
        )
        damaged = start.document[:at] + junk + start.document[at + data.draw(st.integers(0, 30)) :]
        with suppress(BadInput):
            read_file(self.app, damaged)
        try:
            document = usable_document(self.app, damaged)
        except BadInput:
            return
        assert items_of(self.app, document) == read_file(self.app, document).items
