"""Bytes to text, for every file that people save, and the characters that are never shown."""

import re

# Control characters and direction overrides, with which a page could repaint a terminal or disguise a command.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def decode(data: bytes) -> str:
    from bs4.dammit import UnicodeDammit  # slow to import, and many commands decode nothing

    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or "" if data else ""
