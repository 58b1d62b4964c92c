"""The line on which a value stands in a TOML file. No TOML library that we use keeps it."""

import re
from collections import Counter
from collections.abc import Iterator

Place = tuple[str | int, ...]

_TOKEN = re.compile(
    r'"""(?:\\.|[^\\])*?"{3,5}'
    r"|'''.*?'{3,5}"
    r'|"(?:\\.|[^"\\])*"'
    r"|'[^']*'|#[^\n]*|[\[\]{},=.\n]|[^\s\[\]{},=.#]+",
    re.DOTALL,
)


def line_of(text: str, place: Place) -> int:
    """In valid TOML, the line of the value at `place`, or of the nearest that holds it."""
    starts = _Scan(text).starts
    while place and place not in starts:
        place = place[:-1]
    return text.count("\n", 0, starts.get(place, 0)) + 1


class _Scan:
    def __init__(self, text: str) -> None:
        self.starts: dict[Place, int] = {}
        self._tokens: Iterator[re.Match[str]] = _TOKEN.finditer(text)
        self._token, self._offset = "", 0
        self._repeats: Counter[Place] = Counter()
        section: Place = ()
        while self._advance():
            if self._token == "[":
                section = self._header()
            elif self._token != "\n":
                self._pair(section)

    def _advance(self) -> str:
        found = next((each for each in self._tokens if each[0][0] != "#"), None)
        self._token, self._offset = (found[0], found.start()) if found else ("", self._offset)
        return self._token

    def _note(self, place: Place) -> Place:
        self.starts.setdefault(place, self._offset)
        return place

    def _keys(self, place: Place, until: str) -> Place:
        while self._token not in (until, ""):
            if self._token != ".":
                if self._repeats[place]:
                    place = (*place, self._repeats[place] - 1)
                place = self._note((*place, self._token.strip("\"'")))
            self._advance()
        return place

    def _header(self) -> Place:
        if self._advance() != "[":
            return self._keys((), "]")
        self._advance()
        place = self._keys((), "]")
        self._advance()
        self._repeats[place] += 1
        return self._note((*place, self._repeats[place] - 1))

    def _pair(self, place: Place) -> None:
        place = self._keys(place, "=")
        self._advance()
        self._value(place)

    def _value(self, place: Place) -> None:
        """Read a value, and stop on the comma, bracket or line end after it."""
        closing = {"[": "]", "{": "}"}.get(self._token)
        index = 0
        if closing:
            self._advance()
            while self._token not in (closing, ""):
                if self._token in (",", "\n"):
                    self._advance()
                elif closing == "}":
                    self._pair(place)
                else:
                    self._value(self._note((*place, index)))
                    index += 1
        while self._advance() not in (",", "]", "}", "\n", ""):
            pass
