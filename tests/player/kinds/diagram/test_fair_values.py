"""Create names what a diagram's goal demands and the prompt does not give, and can free it."""

from playwright.sync_api import expect

from tests.boards import drawing, step
from tests.player.creating import open_create, save, shown_goal, value
from tests.player.kinds.diagram.creating import BEFORE, A, B, upload_both


def test_a_shape_a_colour_and_a_spelling_that_the_prompt_does_not_give_are_freed(page, owner):
    cache = step("Redis Cache", 0, 200, shape="diamond", fill="#a5d8ff")
    open_create(page, owner)
    upload_both(page, BEFORE, drawing(A, B, cache))
    page.locator("[name=prompt]").fill("Add a step Redis cache.")
    ungiven = page.locator(".value[data-ungiven=true]")
    expect(ungiven).to_have_count(3)
    value(page, "the label").get_by_label("In upper or lower case").check()
    for style in "the shape diamond", "the fill blue":
        value(page, style).get_by_label("Accept").select_option("free")
    expect(ungiven).to_have_count(0)
    shown = shown_goal(page)
    (condition,) = save(page).world.goal.conditions
    assert condition.exists.accept.ignore_case
    assert not condition.exists.HasField("shape")
    assert page.locator(".saved-goal li").all_inner_texts() == shown
