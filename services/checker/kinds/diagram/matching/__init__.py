"""Finds which item of a board plays which role of the goal. Ids are never trusted for that."""
