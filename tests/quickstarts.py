"""Small pages, written where a test needs them."""

import textwrap

from flows.run import run_page
from models.config import RunOptions
from models.route import Page, Route, Source
from pipelines.quickstart.planning.plan import plan


def sh(*lines):
    return block("sh", "\n".join(lines))


def console(*lines):
    return block("console", "\n".join(lines))


def py(text):
    return block("python", text)


def js(text):
    return block("js", text)


def texts(runbook):
    return [step.text for step in runbook.steps]


def block(language, text):
    return f"```{language}\n{textwrap.dedent(text).strip(chr(10))}\n```\n\n"


def saved(name, text, language="python"):
    return f"Save this as `{name}`:\n\n{block(language, text)}"


def route_of(text, name="page.md"):
    page = Page(target=name, path=name, format=name.rpartition(".")[2])
    return Route(pages=(page,), sources=(Source(path=name, text=text),))


def runbook_of(text):
    return plan(route_of(f"# Start\n\n{text}"))


def write(folder, text, name="page.md"):
    page = folder / "docs" / name
    page.parent.mkdir(exist_ok=True)
    page.write_bytes(f"# Start\n\n{text}".encode())
    return page


def run(context, text, ask_person=None, **options):
    page = write(context.home.parent, text)
    return run_page(context, [str(page)], RunOptions(**options), ask_person=ask_person)


def changed_lines(finished):
    lines = (finished.folder / "patch.diff").read_text().splitlines()
    return [line for line in lines if line[:1] in "+-" and line[:3] not in ("+++", "---")]
