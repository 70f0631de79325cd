"""Generated families on the shipped web apps. Each is a function such as a user can write."""

from practonaut.kinds.web.families.plan.task import plan
from practonaut.kinds.web.families.rebrand.task import rebrand
from practonaut.kinds.web.families.triage.task import triage
from practonaut.worlds.own_families import FamilyFunction

GENERATORS: dict[str, FamilyFunction] = {"triage": triage, "plan": plan, "rebrand": rebrand}
