"""Class an error by its text alone, from the table in `data/blame.toml`."""

import re
from dataclasses import dataclass
from functools import cache

from models.run import BreakClass, Diagnosis
from pipelines.quickstart.tables import table

# What ends an output is what ended the command; a warning far above it may have been overcome.
TAIL = 4000


@dataclass(frozen=True)
class Rule:
    pattern: re.Pattern[str]
    class_: BreakClass
    reason: str
    confidence: float
    certain: bool
    """No guess of FirstRun's about another block could have caused it."""
    passing: bool
    """It may be gone in a moment."""

    @property
    def diagnosis(self) -> Diagnosis:
        return Diagnosis(class_=self.class_, confidence=self.confidence, judged_by="rules", reason=self.reason)


@cache
def rules() -> tuple[Rule, ...]:
    return tuple(
        Rule(
            re.compile("|".join(f"(?:{pattern})" for pattern in rule["when"]), re.IGNORECASE | re.MULTILINE),
            rule["class"],
            rule["reason"],
            rule.get("confidence", 0.9),
            rule.get("certain", False),
            rule.get("passing", False),
        )
        for rule in table("blame")["rule"]
    )


def match(output: str) -> Rule | None:
    tail = "\n".join(line for line in output[-TAIL:].splitlines() if not line.startswith(("npm warn", "npm WARN")))
    return next((rule for rule in rules() if rule.pattern.search(tail)), None)


def may_pass_on_retry(output: str) -> bool:
    return bool((rule := match(output)) and rule.passing)
