"""What happened, as the rules tell it."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Offer:
    """A line that the player may want to play next."""

    label: str
    line: str


@dataclass(slots=True)
class Report:
    """Lines for the log, outcome ids in order, and the total of the last roll that has one."""

    lines: list[str] = field(default_factory=list)
    outcomes: list[str] = field(default_factory=list)
    total: int | None = None

    def say(self, line: str, *outcomes: str) -> None:
        self.lines.append(line)
        self.outcomes += [outcome for outcome in outcomes if outcome]


def counted(count: int, noun: str) -> str:
    """`1 Wound`, `2 Wounds`."""
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def plus(modifier: int) -> str:
    """A modifier as it follows the dice: ` + 3`, ` - 1`, or nothing."""
    return f" {'+' if modifier > 0 else '-'} {abs(modifier)}" if modifier else ""
