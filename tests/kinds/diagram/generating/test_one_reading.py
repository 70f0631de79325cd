"""What a prompt may say of a drawing. None of this needs the app."""

import re
from itertools import islice
from random import Random

import pytest

from practonaut.base.catalogue import LANGUAGES
from practonaut.kinds import DIAGRAM
from practonaut.kinds.diagram.generating.candidates import candidates
from practonaut.kinds.diagram.generating.choosing import Chooser, NoChoice
from practonaut.kinds.diagram.generating.edits import EDIT_KINDS
from practonaut.kinds.diagram.generating.selections import arrow_selections, step_selections
from practonaut.kinds.diagram.generating.survey import Survey
from practonaut.kinds.diagram.generating.wording import Phrase, wording_of
from practonaut.worlds.instances import instance_of
from tests.boards import arrow, drawing, edited, step, text
from tests.kinds.diagram.apps.bpmn_models import ORDERS
from tests.kinds.diagram.generating.shop import LANES, SHOP

BILLING, MAIL, LEDGER = step("Billing"), step("Mail", 400), step("Ledger", 400, 300)
TAX = step("Tax", 0, 300)
FORK = BILLING, MAIL, LEDGER, TAX, arrow(BILLING, MAIL), arrow(BILLING, LEDGER)


def survey_of(*items):
    return Survey("excalidraw", drawing(*items))


def selected(survey, key, **values):
    """The ids that the phrase stands for, or None if no prompt may use it."""
    for one in (*step_selections(survey), *arrow_selections(survey)):
        if one.phrase == Phrase(key, values):
            return {member.id for member in one.members}
    return None


def conditions_of(survey, count=150):
    offered = islice(candidates(survey, 0, 1), count)
    return [one for candidate in offered for edit in candidate.edits for one in edit.conditions]


@pytest.mark.parametrize(
    ("label", "other", "is_named"),
    [
        ("Task 1", "Task 2", True),
        ("Pay\nthe bill", "Ship", True),
        ("付款", "发货", True),
        ("Pay", "Pay", False),
        ("Pay", "pay.", False),
        ("Web UI", "Web-UI", False),
        ("Café", "Cafe", False),
        ("Task 1", "Task l", False),
        ("Redis", "Redis\n(cache)", False),
        ('The "new" API', "Ship", False),
        ("C:\\Temp", "Ship", False),
        ("Pay\u202e", "Ship", False),
        ("42", "Ship", False),
        ("", "Ship", False),
        ("A long remark " * 5, "Ship", False),
    ],
)
def test_a_step_is_named_only_by_a_label_that_can_be_quoted_and_that_no_other_resembles(
    label, other, is_named
):
    survey = survey_of(step("one", label=label), step("other", 400, label=other))
    assert ("one" in survey.named) == is_named


def test_the_label_of_an_arrow_counts_as_a_namesake():
    assert "Tax" not in survey_of(BILLING, MAIL, TAX, arrow(BILLING, MAIL, label="tax")).named


def test_the_structure_names_steps_and_arrows():
    survey = survey_of(*FORK, arrow(TAX, BILLING))
    assert selected(survey, "successors", anchor="Billing") == {"Mail", "Ledger"}
    assert selected(survey, "predecessor", anchor="Billing") == {"Tax"}
    assert selected(survey, "neighbours", anchor="Billing") == {"Mail", "Ledger", "Tax"}
    assert selected(survey, "reachable", anchor="Tax") == {"Billing", "Mail", "Ledger"}
    assert selected(survey, "exits", anchor="Billing") == {"Billing-Mail", "Billing-Ledger"}


@pytest.mark.parametrize(
    "doubt",
    [
        arrow(BILLING, TAX, source=""),
        arrow(BILLING, TAX, target=""),
        arrow(BILLING, TAX, source="", target=""),
        arrow(BILLING, TAX, heads="both"),
        arrow(BILLING, TAX, heads="none"),
        arrow(BILLING, TAX, source="Mail"),
        arrow(BILLING, TAX, target="Mail"),
        step("Lid", 100, -40),
    ],
    ids=["loose tail", "loose head", "loose", "two heads", "no head", "tail", "head", "overlap"],
)
def test_what_a_step_points_to_is_not_asked_where_the_picture_leaves_doubt(doubt):
    assert selected(survey_of(*FORK), "successors", anchor="Billing") == {"Mail", "Ledger"}
    assert selected(survey_of(*FORK, doubt), "successors", anchor="Billing") is None


@pytest.mark.parametrize(
    "fields", [{"endArrowhead": "dot"}, {"opacity": 0}, {"type": "line", "endArrowhead": None}]
)
def test_an_arrow_that_hardly_shows_or_does_not_point_leaves_doubt_too(fields):
    document = edited(
        drawing(*FORK, arrow(BILLING, TAX)), lambda by_id: by_id["Billing-Tax"].update(fields)
    )
    assert selected(Survey("excalidraw", document), "successors", anchor="Billing") is None


def test_a_text_is_no_anchor_where_it_may_be_the_name_of_an_icon():
    store = text("Store", 0, 300)
    items = store, MAIL, arrow(store, MAIL)
    assert selected(survey_of(*items), "successor", anchor="Store") == {"Mail"}
    icon = step("icon", -40, 340, label="", shape="ellipse")
    assert selected(survey_of(*items, icon), "successor", anchor="Store") is None


def test_what_can_be_reached_is_not_asked_where_the_way_leads_back():
    survey = survey_of(*FORK, arrow(TAX, BILLING), arrow(LEDGER, TAX))
    assert selected(survey, "reachable", anchor="Tax") is None


@pytest.mark.parametrize(
    "rival",
    [arrow(BILLING, MAIL, id="twin"), arrow(MAIL, BILLING, source=""), text("sends", 240, 0)],
    ids=["twin", "loose", "caption"],
)
def test_an_arrow_is_left_alone_if_another_or_a_text_lies_beside_it(rival):
    ends = {"source": "Billing", "target": "Mail"}
    assert selected(survey_of(*FORK), "arrow_between", **ends) == {"Billing-Mail"}
    assert selected(survey_of(*FORK, rival), "arrow_between", **ends) is None


def test_no_arrow_is_asked_for_where_one_seems_to_be():
    def joined(*items):
        rules = (one.connected for one in conditions_of(survey_of(BILLING, MAIL, *items)))
        return {"#Billing", "#Mail"} in [{rule.source, rule.target} for rule in rules]

    assert joined()
    assert not joined(arrow(BILLING, MAIL, source="", target=""))


def test_a_word_selects_steps_only_if_no_other_text_has_it_in_any_form():
    steps = step("Mail Service"), step("Tax Service", 400)
    assert selected(survey_of(*steps), "with_word", word="Service") == {one.id for one in steps}
    for other in step("Microservice", 0, 300), text("Service map", 0, 300):
        assert selected(survey_of(*steps, other), "with_word", word="Service") is None


def test_a_step_is_deleted_only_if_it_is_clear_what_goes_with_it():
    holder = step("Holder", 0, 600, width=400, height=200)
    box = step("box", 800, 600, label=""), text("Caption", 820, 620)
    grouped = step("Left", 0, 1000, groups=["g"]), step("Right", 400, 1000, groups=["g"])
    survey = survey_of(BILLING, holder, step("Held", 50, 700), *box, *grouped)
    assert {one.absent.step for one in conditions_of(survey, 400)} == {"", "#Billing", "#Held"}


def test_a_step_with_a_message_flow_is_no_anchor_and_new_flows_stay_in_their_pool():
    survey = Survey("bpmn", LANES)
    assert selected(survey, "successor", anchor="Pack") == {"Ship"}
    assert selected(survey, "successor", anchor="Ship") is None
    rules = [one.connected for one in conditions_of(survey, 400)]
    assert any(rule.source == "#Ship" for rule in rules)
    partners = {end for rule in rules for end in (rule.source, rule.target) if "#Sign" in str(rule)}
    assert [end for end in partners if end.startswith("#")] == ["#Sign"]


@pytest.mark.parametrize("app", EDIT_KINDS)
def test_each_kind_of_edit_has_words_in_each_language_that_give_all_its_values(app):
    documents = [SHOP] if app == "excalidraw" else [ORDERS, LANES]
    kinds = set()
    for document in documents:
        survey = Survey(app, document)
        for candidate in islice(candidates(survey, 0, 5), 60):
            for language in LANGUAGES:
                world = candidate.instance(app, document, language).world
                assert DIAGRAM.tasks.ungiven_values(world) == [], world.prompt
        choose = Chooser(survey)
        for kind in EDIT_KINDS[app]:
            for seed in range(40):
                choose.chance.seed(seed)
                try:
                    sentence = kind(choose).sentence
                except NoChoice:
                    continue
                kinds.add(kind)
                for language in LANGUAGES:
                    prompt = wording_of([sentence], app, language, Random(seed)).prompt
                    assert not re.search(r"(?<!\$)\{|,[,.;:]|  |\bto to\b", prompt), prompt
    assert kinds == set(EDIT_KINDS[app])


def test_a_german_clause_is_declined_and_closed_by_a_comma_only_within_a_sentence():
    steps = Phrase("successors", {"anchor": "A,"})

    def wordings(key, **values):
        sentence = Phrase(key, {"steps": steps, **values})
        prompts = (wording_of([sentence], "excalidraw", "de", Random(n)) for n in range(60))
        return {one.prompt.partition(". ")[0] for one in prompts}

    assert 'Lösche jeden Schritt, auf den "A," zeigt' in wordings("delete")
    assert 'Gib jedem Schritt, auf den "A," zeigt, die Hintergrundfarbe Rot' in wordings(
        "fill", style=Phrase("red")
    )


def test_a_drawing_runs_out_of_tasks_that_differ_in_more_than_their_words_and_values():
    offered = list(candidates(survey_of(text("Title", 0, 0)), 0, 5))
    assert [
        [one.labelled.step for one in edit.conditions] for c in offered for edit in c.edits
    ] == [["#Title"]]


def test_a_library_drawing_gives_tasks_of_one_to_many_edits():
    document = instance_of("excalidraw/insert-between").world.document
    offered = islice(candidates(Survey("excalidraw", document), 0, 4), 60)
    assert {len(one.edits) for one in offered} == {1, 2, 3, 4}
