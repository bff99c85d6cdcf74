"""A run as one HTML file that needs no other."""

import base64
import hashlib

from models.receipt import Receipt
from models.story import Story
from reports import html


def as_html(story: Story, receipt: Receipt | None) -> str:
    script = html.render("replay.js")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return html.render("run_page.html.j2", story=story, receipt=receipt, script=script, digest=digest)
