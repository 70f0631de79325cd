"""The stated limits. Input past one is refused quickly, by name."""

from practonaut.base.errors import BadInput

DOCUMENT_BYTES = 50 * 2**20
DOCUMENT_ELEMENTS = 20_000
LABEL_CHARACTERS = 4_096
COORDINATE = 1_000_000
BATCH_ACTIONS = 1_000
BATCH_INPUTS = 50
# A batch starts no input after this long, so that its client is still waiting for the reply.
BATCH_SECONDS = 45
KEY_PRESSES = 50
SESSION_ENTRIES = 100_000
# Of one page of `observe`. Inspect cuts a tool's result at 16 KiB, and the agent CLIs later.
PAGE_BYTES = 16_000
# So many errors of one condition are named in a verdict.
ERRORS_NAMED = 12


def require_document_size(size: int) -> None:
    if size > DOCUMENT_BYTES:
        raise BadInput(f"It is larger than {DOCUMENT_BYTES >> 20} MiB, the limit for a document.")


def require_element_count(count: int) -> None:
    if count > DOCUMENT_ELEMENTS:
        raise BadInput(f"It has {count:,} elements, and the limit is {DOCUMENT_ELEMENTS:,}.")
