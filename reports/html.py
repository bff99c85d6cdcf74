"""The one environment for HTML templates. Every value is escaped."""

from functools import cache

from jinja2 import Environment

from pipelines.text import UNPRINTABLE
from reports.templating import new_environment


def _printable(value: object) -> object:
    """A direction override in a command would make it read as another."""
    return UNPRINTABLE.sub("\ufffd", value.replace("\r\n", "\n")) if type(value) is str else value


@cache
def environment() -> Environment:
    return new_environment(autoescape=True, finalize=_printable)


def render(template: str, /, **values: object) -> str:
    """Fill `reports/templates/TEMPLATE`."""
    return environment().get_template(template).render(values)
