"""The most that one route may hold."""

from models.errors import OverLimit

PAGE_BYTES = 10 * 1024 * 1024
PAGE_LINES = 100_000
BLOCKS = 20_000
PAGES = 50
NESTING = 64
INCLUDES = 200
INCLUDE_DEPTH = 8
STEPS = 2000


def check(count: int, limit: int, what: str, where: str) -> None:
    if count > limit:
        raise OverLimit(f"{where} is over the limit of {limit:,} {what}; split it into smaller parts.")


def check_lines(text: str, where: str) -> None:
    check(max(text.count("\n"), text.count("\r")), PAGE_LINES, "lines", where)
