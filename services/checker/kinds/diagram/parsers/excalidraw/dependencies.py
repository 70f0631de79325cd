"""Finds the elements that may read differently after some have changed."""

from collections.abc import Iterable, Iterator, Mapping

from practonaut.services.checker.kinds.diagram.parsers.excalidraw.elements import Element


def affected_by(
    changed: Mapping[str, Element],
    elements: Mapping[str, Element],
    references: Iterable[tuple[str, Iterable[object]]],
) -> set[str]:
    """`changed` has each element that came, went or changed: as it was, or else as it is.

    `references` has each element's id with its `references_of`.
    """
    ids = set(changed)
    containers = {
        id: element["containerId"] for id, element in elements.items() if element.get("containerId")
    }
    # A text is a label only while its container is there, and arrows may be bound to the text.
    while labels := {id for id, container in containers.items() if container in ids} - ids:
        ids |= labels
    # A container is read together with its labels, the former ones too.
    ids |= {containers[id] for id in ids if id in containers}
    ids |= {one["containerId"] for one in changed.values() if one.get("containerId")}
    return ids | {id for id, others in references if not ids.isdisjoint(others)}


def references_of(element: Element) -> Iterator[object]:
    yield element.get("frameId") or None
    for entry in element.get("boundElements") or ():
        yield entry["id"]
    if element["type"] == "arrow":
        for end in "startBinding", "endBinding":
            yield str((element.get(end) or {}).get("elementId"))
