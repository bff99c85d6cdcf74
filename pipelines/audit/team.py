"""Who worked on what. Addresses are read to tell people apart, and never leave this module."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from models.audit import EVERYONE_ELSE, Area, Share, Team
from pipelines.audit.history import DAY
from pipelines.audit.knowledge import pattern
from pipelines.audit.preferences import Preferences
from pipelines.audit.repository import configured
from pipelines.audit.snapshot import Snapshot

DAYS, HALF_LIFE_DAYS = 365, 90
ONE_PERSON = 0.8
MAX_PEOPLE, MAX_AREAS, PEOPLE_AN_AREA = 20, 20, 5
CONTAINERS = ("src", "lib", "libs", "packages", "crates", "internal", "pkg", "cmd", "apps")
LOGIN = re.compile(r"(?:\d+\+)?([\w-]+)@users\.noreply\.github\.com")

Weights = dict[str, float]


class Work:
    """Each person's weight on each file."""

    def __init__(self, snapshot: Snapshot, wishes: Preferences, now: int) -> None:
        self.files: dict[str, Weights] = defaultdict(lambda: defaultdict(float))
        self.hidden: set[str] = set()
        """The names and logins, in lower case, of those who opted out."""
        self._packages = {path.partition("/")[0] for path in snapshot.tree if re.fullmatch(r"\w+/__init__\.py", path)}
        lately = {
            commit.hash: commit for commit in snapshot.commits if commit.time >= now - DAYS * DAY and commit.swaps
        }
        for name, author in self._authors(snapshot, lately, wishes):
            weight = 0.5 ** (max(now - lately[name].time, 0) / (HALF_LIFE_DAYS * DAY))
            for path, _, _ in lately[name].swaps:
                if not snapshot.excluded(path):
                    self.files[path][author] += weight

    def _authors(self, snapshot: Snapshot, commits: Iterable[str], wishes: Preferences) -> Iterator[tuple[str, str]]:
        git = (
            configured(snapshot.git, "mailmap.blob", snapshot.tree[".mailmap"])
            if ".mailmap" in snapshot.tree
            else snapshot.git
        )
        listed = "".join(f"{commit}\n" for commit in commits).encode()
        flags = ("--no-walk=unsorted", "--stdin", "--format=%H%x00%aN%x00%aE%x00%an%x00%ae")
        rows = [line.split("\0") for line in git.text("log", *flags, stdin=listed).split("\n")] if listed else []
        rows = [row for row in rows if not any(map(pattern("commits", "bots").search, row[1:3]))]
        names: dict[str, str] = {}
        aliases: dict[str, set[str]] = defaultdict(set)
        for _, name, address, written, written_address in rows:
            # The newest name of an address stands for it, and the first spelling of a name for the others.
            person = names.setdefault(address.lower() or name, names.setdefault(name.lower(), name))
            aliases[person].update((name, written, *LOGIN.findall(f"{address} {written_address}")))
        hidden = {person for person, known in aliases.items() if wishes.hides(*known)}
        self.hidden = {alias.lower() for person in hidden for alias in aliases[person]}
        for commit, name, address, *_ in rows:
            person = names[address.lower() or name]
            yield commit, EVERYONE_ELSE if person in hidden or "@" in person or not person else person

    def area(self, path: str) -> str:
        *folders, _ = path.split("/")
        depth = 1
        while depth < min(len(folders), 3) and (
            folders[depth - 1] in CONTAINERS or folders[depth - 1] in self._packages
        ):
            depth += 1
        return "/".join(folders[:depth]) or "."

    def on(self, paths: Iterable[str]) -> Weights:
        total: Weights = defaultdict(float)
        for path in paths:
            for person, weight in self.files.get(path, {}).items():
                total[person] += weight
        return total

    def team(self) -> Team:
        grouped = defaultdict(list)
        for path in self.files:
            grouped[self.area(path)].append(path)
        weights = sorted(
            ((name, self.on(paths)) for name, paths in grouped.items()), key=lambda area: -sum(area[1].values())
        )
        areas = []
        for name, people in weights[:MAX_AREAS]:
            listed = shares(people, PEOPLE_AN_AREA)
            alone = listed[0].name != EVERYONE_ELSE and listed[0].share >= ONE_PERSON
            areas.append(Area(path=name, people=listed, rests_on_one=alone))
        return Team(people=shares(self.on(self.files), MAX_PEOPLE), areas=tuple(areas))


def shares(people: Weights, most: int) -> tuple[Share, ...]:
    """The heaviest by name, and then the rest as one."""
    ranked = sorted(people.items(), key=lambda person: (-person[1], person[0]))
    named = [person for person in ranked if person[0] != EVERYONE_ELSE][:most]
    if rest := sum(weight for name, weight in ranked if name not in dict(named)):
        named.append((EVERYONE_ELSE, rest))
    return tuple(
        Share(name=name, weight=round(weight, 2), share=round(weight / sum(people.values()), 3))
        for name, weight in named
    )
