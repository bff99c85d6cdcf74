"""What a reader types when a command waits for them."""

from dataclasses import dataclass

from models.runbook import Answer
from pipelines.quickstart.tables import cue

ENTER, END_OF_INPUT = "\r", "\x04"
MADE_UP_PASSWORD, MADE_UP_WORD = "Newcomer-4821-pass", "demo"


@dataclass(frozen=True)
class Typing:
    keys: str
    guessed: bool
    answer: Answer | None = None
    unasked: bool = False


def respond(output: str, answers: list[Answer], *, menu: bool, asked_before: bool) -> Typing | None:
    """`answers` are those that the page shows and that are not used yet. None if `output` ends in no prompt."""
    line = output.rpartition("\n")[2]
    recent = _squeezed(line if line.strip() and not menu else output[-600:])
    if shown := next((answer for answer in answers if _squeezed(answer.prompt) in recent), None):
        return Typing(shown.text + ENTER, guessed=False, answer=shown)
    if cue("interpreter").search(line):
        return Typing(END_OF_INPUT, guessed=True)
    if not menu and not cue("question").search(line):
        return None
    if cue("confirmation").search(line):
        return Typing("y" + ENTER, guessed=False)
    if answers and not menu:
        return Typing(answers[0].text + ENTER, guessed=True, answer=answers[0])
    return Typing(
        _made_up(line, takes_default=(menu or bool(cue("has_default").search(line))) and not asked_before), True
    )


def _made_up(line: str, takes_default: bool) -> str:
    if cue("yes_or_no").search(line):
        return "y" + ENTER
    if cue("password").search(line):
        return MADE_UP_PASSWORD + ENTER
    if takes_default:
        return ENTER
    return ("demo@example.com" if "mail" in line.lower() else MADE_UP_WORD) + ENTER


def _squeezed(text: str) -> str:
    return "".join(character for character in text.lower() if character.isalnum())
