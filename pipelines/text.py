"""Bytes to text, for every file that people save."""


def decode(data: bytes) -> str:
    from bs4.dammit import UnicodeDammit  # slow to import, and many commands decode nothing

    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or "" if data else ""
