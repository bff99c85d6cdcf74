"""Keep secrets out of everything that is stored or shown."""

import re
from collections.abc import Iterable

MASK = "***"
URL_PASSWORD = re.compile(r"(://[^\s/:@]*:)[^\s/@]+(?=@)")


def mask(text: str, secrets: Iterable[str]) -> str:
    # The longest goes first, so that a secret that holds another leaves nothing behind.
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        text = text.replace(secret, MASK)
    return text


def mask_url_passwords(text: str) -> str:
    return URL_PASSWORD.sub(rf"\1{MASK}", text)
