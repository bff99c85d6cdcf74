"""The flags of `firstrun run`, laid over a project's own settings."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from models.config import RunOptions


@dataclass(frozen=True)
class Flags:
    """Only what was typed: a flag that is absent leaves the project's setting alone."""

    run: dict[str, Any]
    sandbox: dict[str, Any]
    pythons: str | None

    def over(self, options: RunOptions) -> list[RunOptions]:
        """One for each Python of a matrix."""
        from pipelines import project

        typed = {
            name: tuple(value) if isinstance(value, list) else value for name, value in self.sandbox.items() if value
        }
        typed["local"] = tuple(Path(path).resolve() for path in typed.get("local", ()))
        typed["services"] = (*options.sandbox.services, *typed.get("services", ()))
        typed["python"] = self.pythons or options.sandbox.python
        given = {name: value for name, value in self.run.items() if value is not None}
        return project.matrix(options.model_copy(update=given | {"sandbox": options.sandbox.model_copy(update=typed)}))
