"""Take this machine's paths out of what leaves it."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from models.base import Record
from pipelines.masking import mask_url_passwords

R = TypeVar("R", bound=Record)


class Redaction:
    def __init__(self, names: Mapping[str, str], folders: Iterable[Path]) -> None:
        """`names` gives what stands for a target. Paths in `folders` become relative."""
        # One as short as /tmp or /root tells nothing, and a page's own commands are full of them.
        deep = [str(folder) for folder in folders if len(folder.parts) > 2]
        self._swaps = {f"{folder}/": "" for folder in deep} | dict.fromkeys(deep, ".") | dict(names)
        longest_first = sorted(self._swaps, key=len, reverse=True)
        whole = (re.escape(old) + ("" if old.endswith("/") else r"(?![\w-])") for old in longest_first)
        self._pattern = re.compile(rf"(?<![\w.-])(?:{'|'.join(whole) or '(?!)'})")

    def text(self, text: str) -> str:
        if "/" not in text and "\\" not in text:
            return text
        return mask_url_passwords(self._pattern.sub(lambda match: self._swaps[match[0]], text))

    def record(self, record: R) -> R:
        return record.model_validate(self._within(record.model_dump()))

    def _within(self, value: Any) -> Any:
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, dict):
            return {key: self._within(inner) for key, inner in value.items()}
        return [self._within(inner) for inner in value] if isinstance(value, tuple) else value
