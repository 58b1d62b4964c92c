"""What happened, as the rules tell it."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Report:
    """Lines for the log, outcome ids in order, and the total of the last roll that has one."""

    lines: list[str] = field(default_factory=list)
    outcomes: list[str] = field(default_factory=list)
    total: int | None = None

    def say(self, line: str, *outcomes: str) -> None:
        self.lines.append(line)
        self.outcomes += [outcome for outcome in outcomes if outcome]


def plus(modifier: int) -> str:
    """A modifier as it follows the dice: ` + 3`, ` - 1`, or nothing."""
    return f" {'+' if modifier > 0 else '-'} {abs(modifier)}" if modifier else ""
