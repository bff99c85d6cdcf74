from typing import Annotated

import typer

from firstrun import output, settings

Tag = Annotated[str, typer.Argument(help="A tag, or a batch's id.")]


def command(before: Tag, after: Tag, as_json: output.JsonFlag = False) -> None:
    """Set two batches side by side."""
    from flows.changes import compare
    from reports.batch import comparison_rows

    comparison = compare(settings.context(), before, after)
    if as_json:
        output.print_json(comparison)
        return
    output.print_table(("", before, after, "Change"), comparison_rows(comparison))
    if comparison.differences:
        print()
        rows = ((page.target, page.account, page.before or "-", page.after or "-") for page in comparison.differences)
        output.print_table(("Page", "Account", before, after), rows)
