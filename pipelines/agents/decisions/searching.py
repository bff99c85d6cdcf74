"""Look for one decision's text in a repository's files."""

from collections.abc import Iterator

import regex
from pathspec import GitIgnoreSpec

from models.decision import Breach, Decision
from models.errors import BadInput, OverLimit
from pipelines.agents.secrets import masked_text

MOST_BREACHES = 200
SHOWN, MASKED = 60, 4000
"""Characters on each side of a match."""
SECONDS_A_FILE = 5


class Search:
    def __init__(self, decision: Decision) -> None:
        self.decision, self.files = decision, 0
        self.breaches: list[Breach] = []
        try:
            self._forbidden = {text: _pattern(text, decision.regex) for text in decision.forbid}
            self._required = {text: _pattern(text, decision.regex) for text in decision.require}
            self._places = {place: _spec([place]) for place in decision.paths or ("*",)}
            self._excluded = _spec(list(decision.exclude))
        except (regex.error, ValueError) as error:
            raise BadInput(f"The decision {decision.id} has a pattern that is not valid: {error}.") from None
        self._missing = [(place, text) for place in self._places for text in decision.require]

    def covers(self, path: str) -> bool:
        wanted = self._forbidden or self._required
        return bool(wanted and self._places_of(path)) and not self._excluded.match_file(path)

    def read(self, path: str, text: str) -> None:
        self.files += 1
        lines: dict[int, Breach] = {}
        for pattern in self._forbidden.values():
            line, counted = 1, 0
            for found in self._matches(pattern, text):
                if len(self.breaches) + len(lines) >= MOST_BREACHES:
                    break
                line, counted = line + text.count("\n", counted, found.start()), found.start()
                message = _excerpt(text, found.start())
                lines.setdefault(line, Breach(path=path, line=line, message=message))
        self.breaches += [lines[line] for line in sorted(lines)]
        for place, name in list(self._missing):
            if place in self._places_of(path) and any(self._matches(self._required[name], text)):
                self._missing.remove((place, name))

    def missing(self) -> list[str]:
        return [f"no file{'' if place == '*' else f' in {place}'} has {name}" for place, name in self._missing]

    def _places_of(self, path: str) -> list[str]:
        return [place for place, spec in self._places.items() if spec.match_file(path)]

    def _matches(self, pattern: regex.Pattern[str], text: str) -> Iterator[regex.Match[str]]:
        # An audit runs other people's patterns, and `re` cannot be stopped.
        try:
            for found in pattern.finditer(text, timeout=SECONDS_A_FILE):
                if self.decision.regex or (_is_edge(text, found.start()) and _is_edge(text, found.end())):
                    yield found
        except TimeoutError:
            limit = f"the limit of {SECONDS_A_FILE} seconds on a file"
            raise OverLimit(f"A pattern of the decision {self.decision.id} ran past {limit}; simplify it.") from None


def _pattern(text: str, is_regex: bool) -> regex.Pattern[str]:
    return (
        regex.compile(text, regex.M)
        if is_regex
        else regex.compile(r"\s+".join(map(regex.escape, text.split())), regex.I)
    )


def _spec(patterns: list[str]) -> GitIgnoreSpec:
    tidy = (pattern.replace("\\", "/").removeprefix("./") for pattern in patterns)
    return GitIgnoreSpec.from_lines("*" if pattern in ("", ".") else pattern for pattern in tidy)


def _is_edge(text: str, at: int) -> bool:
    """Whether a word can end here, as in `usePaddle`, `PADDLE_KEY` and `APIKey`, but not in `paddleboard`."""
    before, after, then = text[at - 1 : at], text[at : at + 1], text[at + 1 : at + 2]
    if before.isalpha() and after.isalpha():
        return (after.isupper() and (before.islower() or then.islower())) or text[at - 2 : at] in ("\\n", "\\t")
    return not (before.isdigit() and after.isdigit())


def _excerpt(text: str, at: int) -> str:
    """Masked before it is cut, as a secret is known by its start."""
    before, after = text[max(at - MASKED, 0) : at].rpartition("\n")[2], text[at : at + MASKED].partition("\n")[0]
    start = max(len(masked_text(before)) - SHOWN, 0)
    return masked_text(before + after)[start:].strip()[: 2 * SHOWN]
