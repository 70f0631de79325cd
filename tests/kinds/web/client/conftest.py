import pytest

from tests.kinds.web.client.notes_tasks import write_tasks
from tests.kinds.web.notes_app import quick_notes_app


@pytest.fixture(scope="session")
def tasks(tmp_path_factory, owner):
    """A folder with the tasks "add", "delete" and "ask"."""
    return write_tasks(tmp_path_factory.mktemp("tasks"), quick_notes_app().name)
