"""A button of the job that writes only what the profile ignores makes no task."""

import pytest

import practonaut
from practonaut.base.errors import BadInput
from practonaut.kinds.contract.authoring import Choices
from practonaut.kinds.web.authoring.drafts import Draft
from tests.kinds.web.notes_app import add_app, commenting, copy_of_notes

DELETE = [("goto", {"path": "/notes/3"}), ("click", {"ref": "Delete"}), ("click", {"ref": "OK"})]


def test_a_button_that_the_prompt_speaks_of_must_leave_a_trace(owner, tmp_path):
    changes = {
        'name = "notes"': 'name = "blind-notes"',
        "ignore_tables = [": 'ignore_tables = ["notes", ',
    }
    app = add_app(copy_of_notes(tmp_path, changes))
    with practonaut.open_app(app.name) as session:
        session.act_batch([*commenting("Oat milk"), *DELETE])

    def draft(prompt):
        return Draft.of([owner.record(session.id)], Choices("job", "Job", prompt))

    with pytest.raises(
        BadInput, match='"Delete" seems to write only what the profile ignores of notes'
    ):
        draft('Comment "Oat milk" on Groceries, and delete Packing list.').finished(owner)
    assert not draft('Comment "Oat milk" on Groceries.').replayed(owner).proposal().problem
