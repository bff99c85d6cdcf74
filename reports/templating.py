"""What the environments for HTML and for Markdown have in common."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from models.money import dollars, percent


def new_environment(**options: Any) -> Environment:
    templates = Environment(
        loader=PackageLoader("reports"),
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        **options,
    )
    templates.filters.update(dollars=dollars, percent=percent)
    return templates
