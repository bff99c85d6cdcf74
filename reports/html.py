"""The one environment for HTML templates. Every value is escaped."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from models.money import dollars, percent
from pipelines.text import UNPRINTABLE


def _printable(value: object) -> object:
    """A direction override in a command would make it read as another."""
    return UNPRINTABLE.sub("\ufffd", value.replace("\r\n", "\n")) if type(value) is str else value


@cache
def environment() -> Environment:
    templates = Environment(
        loader=PackageLoader("reports"),
        undefined=StrictUndefined,
        autoescape=True,
        auto_reload=False,
        finalize=_printable,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters.update(dollars=dollars, percent=percent)
    return templates


def render(template: str, /, **values: object) -> str:
    """Fill `reports/templates/TEMPLATE`."""
    return environment().get_template(template).render(values)
