"""Finding an oracle by its id."""

from collections.abc import Iterable

from soloterm.rules.errors import Refusal
from soloterm.rules.oracles.model import Oracle


class Oracles:
    """The yes/no oracles that a campaign can ask."""

    def __init__(self, oracles: Iterable[Oracle]) -> None:
        self.all = sorted(oracles, key=lambda oracle: (oracle.order, oracle.id))
        self.ids = [oracle.id for oracle in self.all]

    def choose(self, typed: str) -> Oracle:
        for oracle in self.all:
            if oracle.id == typed:
                return oracle
        raise Refusal(f"There is no oracle {typed[:40]}. Choose from {', '.join(self.ids)}.")

    def odds(self) -> list[str]:
        """The odds that any of them offers, most likely first."""
        leans = {odds: lean for oracle in self.all for odds, lean in oracle.odds.items()}
        return sorted(leans, key=lambda odds: -leans[odds])
