"""The tables that dispatch on a condition or an action agree with the protos."""

from practonaut.kinds.diagram.goals.sentences import EXTRA_VALUES
from practonaut.services.checker.kinds.diagram.history.interpreter import EFFECTS
from practonaut.services.checker.kinds.diagram.rules import RULES
from practonaut.v1.action_pb2 import Action
from practonaut.v1.goal_pb2 import Condition


def kinds_of(message):
    return {field.name for field in message.DESCRIPTOR.oneofs_by_name["kind"].fields}


def test_every_condition_has_a_rule():
    assert RULES.keys() == kinds_of(Condition)


def test_every_action_has_an_effect():
    assert EFFECTS.keys() == kinds_of(Action)


def test_extra_values_are_only_for_conditions_that_exist():
    assert EXTRA_VALUES.keys() <= kinds_of(Condition)
