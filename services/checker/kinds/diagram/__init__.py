"""Judges diagrams. `judge.py` is the way in, and the folders follow the work:

- `parsers` read an app's document, with no code of the host's.
- `history` replays a history's actions.
- `matching` finds which item plays which role of the goal.
- `rendering` works out what the app would paint.
- `rules` test the goal's conditions, and `guard` tests that all else is unchanged and legible.
- `judging` puts their findings together as a verdict.

A drawing has several forms here, since each stage knows more than the one before:

- A `Board` lists the items as histories store and hash them. `Items` is the same, by id. The
  *looks* are all the other fields of the document, such as a font.
- A `Graph` is the board as a person reads it: a text on a box is that box's label, and an `Edge`
  runs the way its `Arrow`'s head points.
- A `Candidate` is a graph that is matched to a `Rubric`, which is a world made ready for judging.
  A *role* is a node that the goal can speak of: one of the start, or one that it asks for. A
  `Connection` is an edge with roles at its ends, where the edge has ids.
- A `Rendering` is the board as it is painted: lines, fills and letters.

A `RawMistake` still points at nodes and connections. It becomes a verdict's `Mistake` when it is
put into a language.
"""
