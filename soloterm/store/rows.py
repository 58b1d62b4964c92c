"""What every row of a campaign shares."""

from secrets import token_urlsafe
from typing import ClassVar

from sqlmodel import Field, SQLModel

from soloterm.store.merging import Merging


def new_uid() -> str:
    return token_urlsafe(9)


class Row(SQLModel):
    """`id` numbers a row within one file, and is used again after an undo.

    `uid` is the row's own for good, and the same in every copy of the campaign. A column refers to
    a row by a foreign key. JSON, and anything outside the file, refers to it by its uid.
    """

    # Rows are never validated, and building each table's validator would slow start-up.
    model_config = SQLModel.model_config | {"defer_build": True}

    MERGING: ClassVar[Merging] = Merging()

    id: int = Field(default=None, primary_key=True)
    uid: str = Field(default_factory=new_uid, unique=True, index=True)
