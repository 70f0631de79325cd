"""The live picture of a page."""

from base64 import b64encode
from io import BytesIO

from PIL import Image


def next_image(visitor, after=0):
    """Asks again and again, as the Player does."""
    for _ in range(30):
        image = visitor.run(visitor.page.window.mirror.image_after(after))
        if image.picture:
            return image
    raise AssertionError("No picture came.")


def test_a_picture_comes_although_the_first_ones_were_dropped(visitor):
    visitor.show("<p>Still</p>")
    window = visitor.page.window
    window.context.on_event = lambda tab, method, event: None
    assert not visitor.run(window.mirror.image_after(0)).picture

    window.context.on_event = window.mirror.on_event
    assert Image.open(BytesIO(next_image(visitor).picture)).size == (1280, 720)


def test_a_picture_of_the_corner_alone_is_not_shown(visitor):
    visitor.show("<p>Still</p>")
    window = visitor.page.window
    next_image(visitor)
    corner = BytesIO()
    Image.new("RGB", (720, 720)).save(corner, "JPEG")

    async def receive_the_corner():
        event = {"sessionId": 1, "data": b64encode(corner.getvalue()).decode()}
        window.mirror.on_event(window.tab, "Page.screencastFrame", event)
        return await window.mirror.image_after(0)

    assert Image.open(BytesIO(visitor.run(receive_the_corner()).picture)).size == (1280, 720)
