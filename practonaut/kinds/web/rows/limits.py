"""The stated limits on an app's state. State past one is refused before it is all read."""

from practonaut.base.errors import BadInput

ROWS = 500_000
FILES = 20_000
STORE_BYTES = 256 * 2**20
# A longer file or blob is compared by its hash.
TEXT_BYTES = 2**20


def require_row_count(count: int) -> None:
    if count > ROWS:
        raise BadInput(
            f"The app's state has more than {ROWS:,} rows, which is the limit. "
            "Make the seed smaller, or list large tables in the profile's `ignore_tables`."
        )


def require_file_count(count: int, folder: str) -> None:
    if count > FILES:
        raise BadInput(
            f'"{folder}" has more than {FILES:,} files, which is the limit. '
            "Make the seed smaller, or list caches in the store's `exclude`."
        )


def require_store_size(size: int, store: str) -> None:
    if size > STORE_BYTES:
        raise BadInput(
            f'"{store}" is larger than {STORE_BYTES >> 20} MiB, the limit for a store. '
            "Make the seed smaller."
        )
