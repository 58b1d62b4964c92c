"""What happened, as the rules tell it."""

from dataclasses import dataclass, field
from typing import Literal

LineKind = Literal["", "round", "attack"]
FightResult = Literal["victory", "defeat", "retreat", "undecided"]


@dataclass(slots=True)
class Line:
    """One line of a fight's log, in parts. It reads `subject · working → result`.

    `detail` follows the result directly, so it starts with its own punctuation.
    """

    subject: str
    working: str = ""
    result: str = ""
    detail: str = ""
    kind: LineKind = ""

    @property
    def lead(self) -> str:
        """All that comes before the result."""
        working = f" · {self.working}" if self.working else ""
        return self.subject + working + (" → " if self.result else "")

    @property
    def text(self) -> str:
        return self.lead + self.result + self.detail


@dataclass(slots=True)
class Report:
    """Lines for the log, outcome ids in order, and the total of the last roll that has one."""

    lines: list[Line] = field(default_factory=list)
    outcomes: list[str] = field(default_factory=list)
    total: int | None = None
    health_line: int = -1
    """The place of the last line that tells a change of HP."""
    is_read: bool = True
    """False in a forecast, where a rule can save the time of wording its lines."""

    @classmethod
    def saying(cls, words: str) -> "Report":
        return cls([Line(words)])

    def say(self, words: str, outcome: str = "") -> None:
        """Add a line that is only words."""
        if self.is_read:
            self.add(Line(words), outcome)

    def add(self, line: Line, outcome: str = "") -> None:
        if not self.is_read:
            return
        self.lines.append(line)
        if outcome:
            self.outcomes.append(outcome)

    @property
    def texts(self) -> list[str]:
        return [line.text for line in self.lines]


def plus(modifier: int) -> str:
    """A modifier as it follows the dice: ` + 3`, ` - 1`, or nothing."""
    return f" {'+' if modifier > 0 else '-'} {abs(modifier)}" if modifier else ""
