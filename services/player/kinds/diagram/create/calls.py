"""The calls that begin a draft from files, and show a take's drawing."""

from practonaut.base.errors import BadInput
from practonaut.client.owner import Owner
from practonaut.client.replies import Json
from practonaut.kinds.diagram.authoring.drafts import Options, draft_from
from practonaut.services.player.create.drafts import Drafts, messages_in
from practonaut.services.player.kinds.diagram.create.failures import explaining
from practonaut.services.player.kinds.diagram.create.uploads import read_upload, require_one_app
from practonaut.worlds.stored_drafts import StoredDraft


class DrawingCalls:
    """A call that begins a draft answers with its id."""

    def __init__(self, owner: Owner, drafts: Drafts) -> None:
        self._owner = owner
        self._drafts = drafts

    def begin_from(self, file: Json, language: str) -> str:
        start = read_upload(file, language)
        return self._drafts.begin(StoredDraft(app=start.app, start_name=start.name), start.document)

    def begin_from_two(self, before: Json, after: Json, backwards: bool, language: str) -> str:
        start = read_upload(before, language)
        take = read_upload(after, language)
        require_one_app(start, take, language)
        options = Options("draft", "Draft", language=language, backwards=backwards)
        with explaining(language, advice="create.choose_others"):
            draft_from(start.app, start.document, take.document, options, self._owner)
        stored = StoredDraft(app=start.app, start_name=start.name)
        return self._drafts.begin(stored, start.document, take.document)

    def take_document(self, draft: str, take: str, language: str) -> str:
        takes = self._drafts.work(self._drafts.get(draft, language), language).takes
        if take not in takes:
            raise BadInput(messages_in(language)("create.changed"))
        return takes[take].decode()
