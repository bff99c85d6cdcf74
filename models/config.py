"""How one page is to be run: `firstrun.toml` and the flags, merged."""

from typing import Literal

from pydantic import Field

from models.base import Money, Record
from models.sandbox import SandboxOptions, Secret


class PlanOptions(Record):
    values: dict[str, str] = {}
    """Real text for a page's placeholders."""
    skip: tuple[str, ...] = ()
    """A command or block that holds one of these texts is not run."""


class Labels(Record):
    """Whose run it is. These follow the run into the warehouse."""

    tag: str | None = None
    batch: str | None = None
    account: str | None = None
    tier: str | None = None
    cadence: str | None = None
    origin: Literal["user", "schedule", "radar"] = "user"


class RunOptions(Record):
    plan: PlanOptions = PlanOptions()
    sandbox: SandboxOptions = SandboxOptions()
    setup: tuple[str, ...] = ()
    """Commands that run before the page and are no part of it."""
    step_timeout: float = 600
    run_timeout: float = 3600
    repair: bool = True
    cap_usd: Money | None = None
    """The most that the run may spend on models. None takes the default from the settings."""
    secrets: tuple[Secret, ...] = Field(default=(), exclude=True)
