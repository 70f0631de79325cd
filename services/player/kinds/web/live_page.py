"""The page's calls on a web session's page as it is now."""

from base64 import b64encode

from google.protobuf.json_format import ParseDict, ParseError

from practonaut.base.errors import BadInput
from practonaut.client.owner import Owner
from practonaut.client.replies import Json
from practonaut.kinds.web.page_text import controls_in
from practonaut.v1.input_pb2 import Input, Point
from practonaut.v1.web_pb2 import MirrorQuery


def data_url(data: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{b64encode(data).decode()}"


class LivePageCalls:
    """Acts as the person."""

    def __init__(self, owner: Owner) -> None:
        self._owner = owner

    def picture(self, session: str, after: int) -> Json:
        """Waits a moment for a newer one. Its `number` is 0 if the page is closed."""
        image = self._owner.mirror(session, MirrorQuery(after=after))
        return {
            "number": image.number,
            "picture": data_url(image.picture, "image/jpeg") if image.picture else None,
            "tabs": [*image.tabs],
            "tab": image.tab,
            "asksForFile": image.asks_for_file,
            "clipboard": image.clipboard,
        }

    def wake(self, session: str) -> None:
        self._owner.mirror(session, MirrorQuery(wake=True))

    def mouse(self, session: str, x: float, y: float) -> str:
        """Answers with the CSS cursor there."""
        return self._owner.mirror(session, MirrorQuery(mouse=Point(x=x, y=y))).cursor

    def input(self, session: str, input: Json, clipboard: str | None = None) -> int:
        """`clipboard` is what the person pastes with this input. Answers with the new revision."""
        try:
            message = ParseDict(input, Input(live=True))
        except ParseError as error:
            raise BadInput(f"That is no input: {error}") from None
        if clipboard is not None:
            self._owner.mirror(session, MirrorQuery(clipboard=clipboard))
        return self._owner.as_person(session).send(message).revision

    def text(self, session: str) -> Json:
        view = self._owner.mirror(session, MirrorQuery(text=True)).view
        return {"page": view.page, "controls": [one._asdict() for one in controls_in(view.page)]}

    def answer(self, session: str, answer: str | list[str]) -> None:
        """Ends the attempt, as an agent's `finish` does."""
        self._owner.as_person(session).finish(answer=answer)
