"""Bytes to text, for every file that people save, and the characters that are never shown."""

import codecs
import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

# Control characters and direction overrides, with which a page could repaint a terminal or disguise a command.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]


def decode(data: bytes) -> str:
    """Without the byte order mark."""
    return str(_best(data.removeprefix(codecs.BOM_UTF8)))


def encoding_of(data: bytes) -> str:
    """The codec that decodes `data`, mark included, to a text that it encodes to the same bytes."""
    name = codecs.lookup(_best(data).encoding).name
    byte_order = "-be" if data.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)) else "-le"
    return name + byte_order if name in ("utf-16", "utf-32") else name


def _best(data: bytes) -> "CharsetMatch":
    from charset_normalizer import from_bytes  # many commands decode nothing

    # With no sample to rate, it takes the first encoding that fits every byte, and never guesses by language.
    return from_bytes(data, steps=1, chunk_size=0, cp_isolation=ENCODINGS, preemptive_behaviour=False)[0]
