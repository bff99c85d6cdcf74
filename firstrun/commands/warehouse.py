from typing import Annotated

import typer

from firstrun import output, settings

group = typer.Typer(help="Describe, check, compact, repair, rebuild or copy the lake.", rich_markup_mode=None)


@group.command()
def schema(
    markdown: Annotated[bool, typer.Option("--markdown", help="With every column.")] = False,
    as_json: output.JsonFlag = False,
) -> None:
    """List the tables and views."""
    from reports.markdown import render
    from warehouse.describe import describe

    relations = describe(settings.context().lake)
    if as_json:
        output.print_json({"relations": relations})
    elif markdown:
        print(render("schema.md.j2", relations=relations), end="")
    else:
        output.print_table(("Name", "Kind", "What it holds"), ((r["name"], r["kind"], r["about"]) for r in relations))


@group.command()
def check(as_json: output.JsonFlag = False) -> int:
    """Check keys, ranges, references, proofs and sums, and name the rows that fail."""
    from flows import checking

    checked = checking.run(settings.context())
    output.answer(as_json, checked, *(failure.sentence for failure in checked.failures), checked.headline)
    return 1 if checked.failures else 0


@group.command()
def compact(as_json: output.JsonFlag = False) -> None:
    """Merge the lake's files into one for each table."""
    from flows import loading
    from warehouse import upkeep

    context = settings.context()
    loading.load_pending(context)
    merged = loading.healing(context, lambda: upkeep.compact(context.lake))
    output.answer(
        as_json, {"batches": merged}, f"Merged {merged} batches into one." if merged > 1 else "Nothing to merge."
    )


@group.command()
def repair(as_json: output.JsonFlag = False) -> None:
    """Set damaged files aside, and load their rows again from the evidence."""
    from flows import loading

    damaged = loading.repair(settings.context())
    output.answer(as_json, {"damaged": damaged}, f"Damaged files: {len(damaged)}.")


@group.command()
def rebuild(as_json: output.JsonFlag = False) -> int:
    """Make the lake anew from the evidence folders. The old batches are set aside until `firstrun clean`."""
    from flows import loading

    loaded = loading.rebuild(settings.context())
    fields = {"folders": len(loaded.folders), "problems": loaded.problems}
    output.answer(as_json, fields, f"Folders read: {len(loaded.folders)}. Left out: {len(loaded.problems)}.")
    return 1 if loaded.problems else 0


@group.command()
def sync(
    url: Annotated[str, typer.Argument(help="A folder, or s3://BUCKET/PREFIX.")],
    pull: Annotated[bool, typer.Option("--pull", help="Copy from there to here.")] = False,
    as_json: output.JsonFlag = False,
) -> None:
    """Copy the lake to a folder or to S3-compatible storage, or back."""
    from flows.upkeep import sync_lake

    copied = sync_lake(settings.context(), url, settings.storage(url), pull=pull)
    output.answer(
        as_json, vars(copied), f"{'Fetched' if pull else 'Sent'} {copied.files} files, {copied.bytes:,} bytes."
    )
