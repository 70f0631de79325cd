"""Points at a web app's live picture, as a person does."""


def picture(page):
    return page.locator(".viewport img")


def click_on(page, owner, agent, ref):
    """With the mouse, on the picture, which is shown smaller than the page."""
    place = owner.locate(agent.id, ref)
    assert place.reachable
    box = picture(page).bounding_box()
    scale = box["width"] / 1280
    page.mouse.click(box["x"] + place.x * scale, box["y"] + place.y * scale)
