"""Tell docs that describe the next release from docs that describe a past one."""

import re
from collections.abc import Mapping

from packaging.version import InvalidVersion, Version

from pipelines.git import Git
from pipelines.quickstart.repair.rules.renamed_flag import refused_flag
from pipelines.quickstart.repair.rules.renamed_subcommand import refused_subcommand
from pipelines.quickstart.scene import Scene

NO_SUCH_VERSION = re.compile(r"satisfies the requirement ([\w.-]+)\S*?[=>~]=([\w.]+).*\(from versions: .*?([\w.]+)\)")
MISSING_NAME = re.compile(r"(?:cannot import name|has no attribute) '(\w+)'")
CODE = (".py", ".js", ".mjs", ".ts", ".go", ".rs")
NOT_THE_PRODUCT = re.compile(r"(?:^|/)(?:docs?|docs_src|tests?|examples?)/")


def ahead_of_release(scene: Scene, environ: Mapping[str, str]) -> str | None:
    if (asked := NO_SUCH_VERSION.search(scene.output)) and _newer(asked[2], asked[3]):
        return f"The docs are ahead of the release: they ask for {asked[1]} {asked[2]}, and {asked[3]} is the newest."
    route, refused = scene.draft.route, refused_flag(scene) or refused_subcommand(scene)
    if route.root is None or route.package is None or scene.walk.conditions.options.sandbox.local:
        return None
    if refused:
        name, definition = refused[1], f"[\"'`]{re.escape(refused[1])}[\"'`, ]"
    elif missing := MISSING_NAME.search(scene.output):
        name, definition = missing[1], f"(def|class) {missing[1]}[(:]|^{missing[1]} ="
    else:
        return None
    found = Git(route.root, environ).maybe("grep", "--no-index", "--exclude-standard", "-lIE", "-e", definition) or ""
    files = [file for file in found.splitlines() if file.endswith(CODE) and not NOT_THE_PRODUCT.search(file)]
    if files:
        return f"The docs may be ahead of the release: {files[0]} has {name}, and the release does not. Try --local."
    return None


def _newer(version: str, other: str) -> bool:
    try:
        return Version(version) > Version(other)
    except InvalidVersion:
        return False
