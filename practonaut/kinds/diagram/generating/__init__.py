"""Generates edit tasks from a user's drawing.

`survey` finds what a prompt can say of the drawing with only one meaning. `selections` are the ways
to point out steps and arrows, and `edits` what can be asked for them. `candidates` joins edits that
do not depend on each other into tasks, and `generation` tests those in the real app.
"""
