"""A name that code defines."""

from typing import NamedTuple

TYPED = ("flag", "command", "env", "setting")
"""The kinds that a user types outside a program."""
ROOT_COMMANDS = ("", "main", "cli", "app", "root")
MEMBERS = ("method", "field", "parameter")


class Definition(NamedTuple):
    name: str
    kind: str
    of: str
    """The command, class or function that it belongs to."""
    line: int
    public: bool = True
    shown: bool = True
    """Public, and not marked as hidden, internal or deprecated."""
    bases: str = ""

    @property
    def identity(self) -> tuple[str, str, str]:
        return self.name, self.kind, self.of
