"""What every record is built on."""

from decimal import Decimal
from typing import Annotated, ClassVar

from pydantic import BaseModel, ConfigDict, PlainSerializer

# Plain notation, because str(Decimal) writes small amounts as 4.2E-7.
Money = Annotated[Decimal, PlainSerializer(lambda amount: format(amount, "f"), return_type=str, when_used="json")]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, validate_by_name=True, serialize_by_alias=True)


class Stored(Record):
    """A record that is a file of its own. A subclass raises the default of `format` when its shape changes."""

    format: int = 1


class Row(Record):
    """One row of a warehouse table. Subclasses live in `models/rows/`, and their docstrings document the schema."""

    model_config = ConfigDict(use_attribute_docstrings=True)

    table: ClassVar[str]
    key: ClassVar[tuple[str, ...]]
