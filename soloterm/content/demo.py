"""The demo campaign, as lines of play."""

from dataclasses import dataclass

from soloterm.content.data_files import read_data


@dataclass(frozen=True, slots=True)
class Demo:
    title: str
    rules: str
    seed: int
    parts: dict[str, list[str]]


def demo() -> Demo:
    fields = read_data("soloterm/demo.toml")["demo"]
    parts = {name: lines.splitlines() for name, lines in fields["parts"].items()}
    return Demo(**{**fields, "parts": parts})
