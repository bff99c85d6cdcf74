"""One run, to read or to pass on."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from business import receipts
from business.audience import NEXT_PAGE
from models.context import Context
from models.errors import BadInput
from models.followups import Bisect
from models.receipt import Receipt
from models.run import RunState
from models.story import Story
from pipelines import evidence
from pipelines.masking import mask_url_passwords
from pipelines.quickstart import run_folder
from pipelines.quickstart.run_folder import RunFolder
from reports import run_page, run_report, share
from reports.redaction import Redaction
from reports.story.tell import OUTPUT_CHARACTERS, tell


@dataclass(frozen=True)
class Naming:
    """What a page is called away from this machine, and the folder that this hides."""

    name: str
    root: Path | None = None

    @classmethod
    def of(cls, folder: RunFolder, target: str) -> "Naming":
        if not (route := folder.route):
            return cls.bare(target)
        names = (page.target if page.url else "#".join(filter(None, (page.path, page.section))) for page in route.pages)
        return cls(mask_url_passwords(" ".join(names)), route.root)

    @classmethod
    def bare(cls, target: str) -> "Naming":
        """With no route to tell where the page's repository begins."""
        names = (Path(page).name if Path(page).is_absolute() else page for page in NEXT_PAGE.split(target))
        return cls(mask_url_passwords(" ".join(names)))


def own_folders(context: Context) -> list[Path]:
    return [context.home, context.cache, *(Path(home) for home in [context.environ.get("HOME")] if home)]


@dataclass(frozen=True)
class Shown:
    """A run's records, without this machine's paths."""

    context: Context
    folder: RunFolder
    naming: Naming | None = None

    @property
    def files(self) -> tuple[Path, Path, Path]:
        """Those that can change once the run has ended."""
        return self.folder.path / run_folder.STATE, self._receipt, self._bisect

    @property
    def _receipt(self) -> Path:
        return self.folder.path / receipts.FILE

    @property
    def _bisect(self) -> Path:
        return self.folder.followups / "bisect.json"

    @cached_property
    def state(self) -> RunState:
        return self.folder.state

    @cached_property
    def redaction(self) -> Redaction:
        naming = self.naming or Naming.of(self.folder, self.state.target)
        folders = [*own_folders(self.context), *self.state.options.sandbox.local, *filter(None, [naming.root])]
        return Redaction({self.state.target: naming.name}, folders)

    def story(self, keep: int = OUTPUT_CHARACTERS) -> Story:
        bisect = evidence.load(self._bisect, Bisect) if self._bisect.exists() else None
        # Before the text is cut, which could leave half of a path that nothing would match.
        state = self.redaction.record(self.state)
        return self.redaction.record(tell(state, self.folder.runbook, self.folder.patch_text, bisect, keep))

    def receipt(self, *, account: bool = True) -> Receipt | None:
        if not self._receipt.exists():
            return None
        receipt = self.redaction.record(evidence.load(self._receipt, Receipt))
        return receipt if account else receipt.model_copy(update={"account": None, "tier": None})


def as_markdown(folder: RunFolder) -> str:
    return run_report.report(folder.state, folder.runbook, folder.patch_text)


def write(context: Context, folder: RunFolder, out: Path | None, *, html: bool) -> Path:
    shown, name = Shown(context, folder), f"{folder.path.name}.{'html' if html else 'md'}"
    place = (out or context.home / "reports").expanduser().resolve()
    file = place / name if place.is_dir() or not place.suffix else place
    if file.is_relative_to(folder.path.parent.resolve()):
        raise BadInput("A run's folder is its evidence; write the report somewhere else.")
    if file.parent.is_file():
        raise BadInput(f"{file.parent} is a file; name a folder, or a file with an ending.")
    evidence.write(file, run_page.as_html(shown.story(), shown.receipt()) if html else as_markdown(folder))
    return file


def share_code(context: Context, folder: RunFolder) -> str:
    return share.code(Shown(context, folder).story)
