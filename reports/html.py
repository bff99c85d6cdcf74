"""The one environment for HTML templates. Every value is escaped."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from models.money import dollars, percent


@cache
def environment() -> Environment:
    templates = Environment(
        loader=PackageLoader("reports"),
        undefined=StrictUndefined,
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters.update(dollars=dollars, percent=percent)
    return templates


def render(template: str, /, **values: object) -> str:
    """Fill `reports/templates/TEMPLATE`."""
    return environment().get_template(template).render(values)
