"""All that a task can ask for. Each function draws one edit, or raises `NoChoice`."""

from collections.abc import Callable

from practonaut.kinds.diagram.generating.choosing import Chooser
from practonaut.kinds.diagram.generating.edits import arrows, labels, processes, steps, styles
from practonaut.kinds.diagram.generating.edits.edit import Edit

EditKind = Callable[[Chooser], Edit]

_IN_EVERY_APP: tuple[EditKind, ...] = (
    labels.rename_step,
    labels.add_suffix,
    labels.label_arrows,
    labels.rename_frame,
    styles.reshape,
    arrows.connect_to,
    arrows.connect_from,
    arrows.delete_arrows,
    arrows.reverse_arrows,
    arrows.redirect_arrow,
    steps.add_successor,
    steps.add_predecessor,
    steps.insert_step,
    steps.delete_steps,
    steps.bypass_step,
)
EDIT_KINDS: dict[str, tuple[EditKind, ...]] = {
    "excalidraw": (*_IN_EVERY_APP, styles.fill, styles.outline),
    "bpmn": (
        *_IN_EVERY_APP,
        processes.add_boundary_event,
        processes.set_condition,
        processes.set_default,
        processes.move_to_lane,
    ),
}
