"""Names as words: the quick look that decides what is worth parsing."""

import re

SEPARATORS = bytes(
    byte if chr(byte).isascii() and (chr(byte).isalnum() or byte in b"_-") else 32 for byte in range(256)
)
DISTINCTIVE = re.compile(r"[A-Za-z0-9][_-][A-Za-z0-9]|[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}")
HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")
COMMENT_STARTS = (b"# ", b"//", b"* ", b"/*")
FUNCTION = re.compile(rb"def (\w+)")
EMAIL = re.compile(r"<?(?<![\w.+%\[\]-])[\w.+%\[\]-]+@(?!v?\d+(?:\.(?:\d+|x))*(?![\w.]*[a-z]{2}))[\w-]+(?:\.[\w-]+)+>?")


def split(data: bytes) -> list[str]:
    """Hyphens hold a word together, so `--dry-run` is one."""
    return data.translate(SEPARATORS).decode().split()


def only_in(one: set[bytes], other: set[bytes]) -> set[str]:
    """The words on the lines that `one` has and `other` lacks, comments aside."""
    return set(split(_apart(one, other)))


def lost(old: set[bytes], new: set[bytes]) -> set[str]:
    """The words that a change took away, and the functions, though a new line may call another of that name."""
    went, came = _apart(old, new), _apart(new, old)
    functions = set(FUNCTION.findall(went)).difference(FUNCTION.findall(came))
    return set(split(went)).difference(split(came)).union(map(bytes.decode, functions))


def _apart(one: set[bytes], other: set[bytes]) -> bytes:
    return b" ".join([line for line in one - other if not line.lstrip().startswith(COMMENT_STARTS)])


def lines(data: bytes) -> set[bytes]:
    return set(data.split(b"\n"))


def distinctive(name: str) -> bool:
    """Whether the name is made of several words, and so is unlikely to mean something else."""
    return bool(DISTINCTIVE.search(name))


def folded(name: str) -> str:
    """The same for `--dry-run`, `dry_run`, `dryRun` and `DRY_RUN`."""
    return name.lower().replace("_", "").replace("-", "")


def kebab(name: str) -> str:
    return HUMP.sub("-", name).replace("_", "-").lower()


def without_emails(text: str) -> str:
    return EMAIL.sub("(address removed)", text) if "@" in text else text


def prefixed(name: str, prefixes: set[str]) -> bool:
    """Whether the first words of `ACME_CLI_HOME` are one of the folded `prefixes`."""
    parts = name.split("_")
    return name.isupper() and any(folded("".join(parts[:n])) in prefixes for n in range(1, len(parts)))
