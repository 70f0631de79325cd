"""Whether a stored hash is that of a password, in the formats of Werkzeug and Django."""

import hashlib
import re
from base64 import b64encode
from contextlib import suppress
from functools import lru_cache

_SALT = r"(?P<salt>[^$]+)"
_KEY = r"(?P<key>[^$]+)"
_FORMATS = (
    rf"pbkdf2:(?P<digest>\w+):(?P<rounds>\d+)\${_SALT}\${_KEY}",
    rf"pbkdf2_(?P<digest>\w+)\$(?P<rounds>\d+)\${_SALT}\${_KEY}",
    rf"scrypt:(?P<n>\d+):(?P<r>\d+):(?P<p>\d+)\${_SALT}\${_KEY}",
    rf"scrypt\$(?P<n>\d+)\${_SALT}\$(?P<r>\d+)\$(?P<p>\d+)\${_KEY}",
)
# An agent may be able to store any text, and a hash names its own cost.
_MOST_ROUNDS = 5_000_000
_MOST_BLOCKS = 2**21
_MOST_MEMORY = 2**28


# A hash is slow on purpose, and a row is judged again at each step.
@lru_cache(maxsize=256)
def is_hash_of(stored: str, password: str) -> bool:
    for pattern in _FORMATS:
        if found := re.fullmatch(pattern, stored):
            with suppress(ValueError, OverflowError, TypeError):
                key = _derived(found.groupdict(), password.encode())
                return found["key"] in (key.hex(), b64encode(key).decode())
    return False


def _derived(parts: dict[str, str], password: bytes) -> bytes:
    """Empty if it would cost too much."""
    salt = parts["salt"].encode()
    if "rounds" in parts:
        if (rounds := int(parts["rounds"])) > _MOST_ROUNDS:
            return b""
        return hashlib.pbkdf2_hmac(parts["digest"], password, salt, rounds)
    n, r, p = (int(parts[name]) for name in "nrp")
    if n * r * p > _MOST_BLOCKS:
        return b""
    return hashlib.scrypt(password, salt=salt, n=n, r=r, p=p, maxmem=_MOST_MEMORY)
