"""A story as a code that the site's viewer opens. docs/site.md gives the format, and share.js reads it."""

import base64
import re
import zlib
from collections.abc import Callable

from models.errors import OverLimit
from models.story import Story

PREFIX = "fr1."
LIMITS = {"code": 60_000, "unpacked": 500_000}
"""Characters of a code, which then fits in any browser's address, and bytes of its JSON."""
OUTPUTS = (2_000, 300, 0)


def code(story_keeping: Callable[[int], Story]) -> str:
    """Each step's output is cut shorter until the code fits."""
    for keep in OUTPUTS:
        unpacked = story_keeping(keep).model_dump_json().encode()
        packed = PREFIX + base64.urlsafe_b64encode(zlib.compress(unpacked, 9)).decode().rstrip("=")
        if len(unpacked) <= LIMITS["unpacked"] and len(packed) <= LIMITS["code"]:
            return packed
    raise OverLimit(
        f"A share code holds {LIMITS['code']:,} characters, or {LIMITS['unpacked']:,} bytes unpacked, "
        "and this run needs more; send the file of `firstrun report --html`."
    )


def link(site: str, code: str) -> str:
    """`site` is its folder, its front page or its viewer, perhaps as an earlier link."""
    folder = re.sub(r"(?:index|view)\.html$", "", re.split("[?#]", site)[0])
    return f"{folder.rstrip('/')}/view.html#{code}"
