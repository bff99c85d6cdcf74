"""Everything that one page's containers share: the engine, the image, the network's rules and local builds."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress

from models.context import Context
from models.errors import NoEngine
from models.sandbox import Installed, Prerequisite, SandboxOptions
from pipelines.sandbox import owners
from pipelines.sandbox.container import Container
from pipelines.sandbox.engines import podman
from pipelines.sandbox.engines.discovery import connect
from pipelines.sandbox.images import base, conda, debian, layers
from pipelines.sandbox.images.prerequisites import LAYERED, image_with, python_version
from pipelines.sandbox.limits import Limits
from pipelines.sandbox.local import builds
from pipelines.sandbox.network import fence, indexes, link
from pipelines.sandbox.sidecars.fleet import Fleet
from pipelines.sandbox.yard import Yard

PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
PRE_RELEASES = {"PIP_PRE": "1", "UV_PRERELEASE": "allow", "npm_config_tag": "next"}
# The official image's pip would otherwise warn in every step, which a reader's own does not.
QUIET = {"PIP_DISABLE_PIP_VERSION_CHECK": "1", "PIP_ROOT_USER_ACTION": "ignore"}


class Bench:
    def __init__(self, yard: Yard, guard: fence.Fence, notes: list[str]) -> None:
        self.notes = notes
        self.secrets = yard.indexes.passwords if yard.options.trusted else ()
        """The passwords that a trusted page can print, which must be masked in whatever is stored."""
        self._yard, self._fence = yard, guard
        self.image, self._always = _base(yard)
        self._fitted = base.fitted(yard, self.image)
        declared = (yard.engine.image(self._fitted) or {}).get("Config", {}).get("Env") or ()
        path = next((entry[5:] for entry in declared if entry.startswith("PATH=")), PATH)
        self._env = layers.VARIABLES | QUIET | yard.indexes.variables(trusted=yard.options.trusted)
        self._env |= {"PATH": f"{conda.ROOT}/python/bin:{path}:{conda.ROOT}/bin"}
        self._builds = builds.build(yard, guard, self._fitted, self._always, self._env)
        self._env |= (PRE_RELEASES if yard.options.pre else {}) | self._builds.variables(self._env)

    def unused_local_builds(self, installed: Iterable[Installed]) -> list[str]:
        """The `--local` packages that keep this run from being a pass."""
        return self._builds.unused(installed)

    def image_for(self, prerequisites: Sequence[Prerequisite]) -> str:
        other_python = any(item.kind == "python" for item in prerequisites)
        wanted = [*(() if other_python else self._always), *prerequisites]
        return image_with(self._yard, self._fitted, wanted, as_user=self._yard.options.as_user)

    @contextmanager
    def container(
        self,
        prerequisites: Sequence[Prerequisite] = (),
        env: Mapping[str, str] | None = None,
    ) -> Iterator[Container]:
        yard = self._yard
        with ExitStack() as stack:
            box = stack.enter_context(self._fence.container(self.image_for(prerequisites)))
            limits = Limits(box, yard.options)
            stack.enter_context(limits.watched())
            fleet = stack.enter_context(Fleet(yard, self._fence, box, limits, self.notes))
            self._builds.offer(yard, box, stack)
            container = Container(yard, box, {**self._env, **(env or {})}, limits, fleet)
            services = [Prerequisite(kind="service", name=name) for name in yard.options.services]
            for item in (*services, *prerequisites):
                if item.kind not in LAYERED:
                    layers.require(container.provide(item), f"provide {item.name}")
            yield container


def _base(yard: Yard) -> tuple[str, tuple[Prerequisite, ...]]:
    """The image, and the Python that must be added to it."""
    image, python = yard.options.image, yard.options.python and python_version(yard.options.python)
    added = (Prerequisite(kind="python", name="python", version=python),) if python else ()
    if image:
        return base.obtain(yard, image), added
    if python in (None, "", debian.PYTHON):
        return base.name(yard), ()
    return (base.obtain(yard, base.OFFICIAL.format(python)), ()) if base.may_pull(yard) else (base.name(yard), added)


@contextmanager
def open_yard(context: Context, options: SandboxOptions, say: Callable[[str], None]) -> Iterator[Yard]:
    found = indexes.read(context.environ)
    admitted = fence.admitted(options.allow_hosts, (*found.urls, *filter(None, [context.apt_mirror])))
    engine = connect(context)
    way = link.choose(engine, context.environ, to_host=any(rule.network.is_loopback for rule in admitted))
    try:
        with owners.owner(context.cache, engine) as owner:
            yield Yard(context, engine, owner, options, way, found, tuple(admitted), say)
    finally:
        # Podman's containers outlive its service, so one that has died is started again to remove them.
        with suppress(NoEngine):
            if podman.has_died(context, engine):
                owners.sweep(context.cache, podman.service(context))


@contextmanager
def open_bench(
    context: Context, options: SandboxOptions, *, local_page: bool, say: Callable[[str], None]
) -> Iterator[Bench]:
    notes: list[str] = []
    with open_yard(context, options, say) as yard:
        yield Bench(yard, fence.Fence(yard, local_page=local_page, notes=notes), notes)
