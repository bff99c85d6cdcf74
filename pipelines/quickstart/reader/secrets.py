"""Put the user's secrets where the page has dummies. The text that is stored stays the page's."""

import re
import shlex
from collections.abc import Sequence

from models.runbook import Step
from models.sandbox import Secret


def filled_in(step: Step, secrets: Sequence[Secret]) -> Step:
    text = step.text
    for secret in secrets:
        value = secret.value.get_secret_value()
        assignment = re.compile(rf"""\b({re.escape(secret.name)}=)(?:"[^"$]*"|'[^']*'|<[^>]*>|[^\s;$"']+)""")
        if step.language == "shell" and assignment.search(text):
            text = assignment.sub(r"\g<1>" + shlex.quote(value).replace("\\", r"\\"), text)
        elif secret.name in step.needs and len(step.needs) == len(step.placeholders):
            text = text.replace(step.placeholders[step.needs.index(secret.name)], value)
    return step.model_copy(update={"text": text})
