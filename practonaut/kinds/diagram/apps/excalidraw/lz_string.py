"""Reads the base64 form of LZ-String, which Obsidian's plugin compresses drawings with.

The libraries for it have no bound on their output, and a few kilobytes can stand for gigabytes.
"""

from base64 import b64decode

from practonaut.base import limits

_CHARACTER_BITS = {0: 8, 1: 16}
_END = 2


def decompress(text: str) -> str:
    """Raises `ValueError` or `LookupError` on a damaged one."""
    # Filled up with zero bits, since its last group of four may be incomplete.
    digits = text.rstrip("=")
    data = b64decode(digits + "A" * (4 - len(digits) % 4), validate=True)
    at = 0

    def take(count: int) -> int:
        """Numbers are written lowest bit first, into bytes that fill from the top."""
        nonlocal at
        if at + count > 8 * len(data):
            raise ValueError("cut short")
        window = data[at // 8 : at // 8 + 5].ljust(5, b"\0")
        bits = f"{int.from_bytes(window):040b}"[at % 8 : at % 8 + count]
        at += count
        return int(bits[::-1], 2)

    # The first three codes are commands, and stand for no word.
    words = ["", "", ""]
    out: list[str] = []
    size = 0
    while (code := take(len(words).bit_length())) != _END:
        if code in _CHARACTER_BITS:
            words.append(chr(take(_CHARACTER_BITS[code])))
            code = len(words) - 1
        word = out[-1] + out[-1][0] if code == len(words) else words[code]
        if out:
            words.append(out[-1] + word[0])
        out.append(word)
        size += len(word)
        limits.require_document_size(size)
    # The words are UTF-16 code units.
    return "".join(out).encode("utf-16", "surrogatepass").decode("utf-16")
