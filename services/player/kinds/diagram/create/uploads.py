"""Reads the files that a person gives to Create. A file is `{name, data}`, in base64."""

from base64 import b64decode
from dataclasses import dataclass

from practonaut.base.errors import BadInput
from practonaut.client.replies import Json
from practonaut.kinds.diagram.apps import app_of, usable_document
from practonaut.kinds.diagram.authoring.messages import messages_in
from practonaut.services.player.kinds.diagram.failures import in_language


@dataclass(frozen=True)
class Upload:
    name: str
    app: str
    document: bytes


def read_upload(file: Json, language: str) -> Upload:
    name = file["name"]
    data = b64decode(file["data"])
    app = app_of(name, data)
    try:
        return Upload(name, app, usable_document(app, data))
    except BadInput as error:
        reason = in_language(str(error), language)
        raise BadInput(
            messages_in(language)("create.unreadable", file=name, reason=reason)
        ) from None


def require_one_app(before: Upload, after: Upload, language: str) -> None:
    if before.app != after.app:
        say = messages_in(language)
        files = [say(f"create.file_of_{one.app}", file=one.name) for one in (before, after)]
        raise BadInput(say("create.two_apps", before=files[0], after=files[1]))
