"""Repair rules, one a file. Each offers `propose(scene)`, which yields its repairs, the likeliest first."""

from collections.abc import Iterator
from typing import Protocol

from models.run import Repair
from pipelines.quickstart.repair.rules import (
    advised_name,
    assumed_package,
    damaged_text,
    dependency_moved,
    known_change,
    listed_package,
    misnamed_extra,
    missing_cd,
    missing_context,
    missing_extra,
    missing_header,
    missing_import,
    missing_package,
    missing_service,
    missing_tool,
    misspelt_file,
    moved_import,
    new_terminal,
    not_executable,
    not_on_path,
    python_floor,
    renamed_flag,
    renamed_program,
    renamed_subcommand,
    successor,
)
from pipelines.quickstart.scene import Scene


class Rule(Protocol):
    __name__: str

    def propose(self, scene: Scene) -> Iterator[Repair]: ...


PREREQUISITES: tuple[Rule, ...] = (
    python_floor,
    missing_tool,
    assumed_package,
    listed_package,
    missing_header,
    missing_service,
)
# A change that works on today's releases comes before a pin.
DOCS: tuple[Rule, ...] = (
    damaged_text,
    new_terminal,
    known_change,
    misnamed_extra,
    missing_extra,
    not_on_path,
    not_executable,
    renamed_program,
    missing_cd,
    misspelt_file,
    renamed_flag,
    renamed_subcommand,
    moved_import,
    missing_import,
    advised_name,
    missing_package,
    missing_context,
    successor,
    dependency_moved,
)


def proposals(rules: tuple[Rule, ...], scene: Scene) -> Iterator[Repair]:
    for rule in rules:
        for repair in rule.propose(scene):
            if repair.edits or not set(repair.prerequisites) <= set(scene.draft.prerequisites):
                yield repair.model_copy(update={"n": scene.draft.origins[scene.step.n].n, "by": _name(rule)})


def _name(rule: Rule) -> str:
    return rule.__name__.rpartition(".")[2].replace("_", " ")
