"""What a game works out for its heroes in Python, where a sheet's formulas cannot say it."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext

from soloterm.rules.characters.sheet import Sheet


class SheetCode:
    """This one adds nothing. A fight system gives a subclass to `SheetLayout.use_code`."""

    keys: tuple[str, ...] = ()
    """The keys that it reads beyond those in the layout, which are therefore no mere notes."""
    counts: tuple[str, ...] = ()
    """The numbers that every hero can change by name before they are on the sheet."""
    bonuses: Collection[str] = ()
    """The numbers that are shown with a sign."""

    def choices(self) -> Mapping[str, Collection[str]]:
        """By key, the words that give it a value when they follow a hero's name."""
        return {}

    def values(self, sheet: Sheet) -> Mapping[str, int | str]:
        """The values that a sheet counts as having, unless others are written on it."""
        return {}

    def lists(self, sheet: Sheet) -> Mapping[str, Sequence[str]]:
        """What follows from a sheet and is told in words, such as attacks, by heading."""
        return {}

    def marks(self, sheet: Sheet) -> list[str]:
        """What to show beside a hero's conditions."""
        return []

    def read(self, sheet: Sheet, words: dict[str, str], is_new: bool) -> list[str]:
        """Act on the words of /hero, and leave in `words` what is to be written. Gives remarks."""
        return []

    def following(self, sheet: Sheet, words: Mapping[str, str]) -> AbstractContextManager[None]:
        """Around the writing of these words: keep what depends on them in step."""
        return nullcontext()


NO_CODE = SheetCode()
