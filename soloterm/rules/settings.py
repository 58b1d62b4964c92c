"""What a campaign can be set to, and the presets that set it all at once."""

from dataclasses import dataclass

from soloterm.rules.oracles import ORACLES

SWITCH = ("on", "off")


@dataclass(frozen=True, slots=True)
class Choice:
    """One setting: what it decides, and its values. The first is the default."""

    summary: str
    values: tuple[str, ...]


SETTINGS = {
    "rules": Choice(
        "the preset; resets the settings that it covers", ("one-page", "solus", "yoma")
    ),
    "oracle": Choice("the yes/no oracle", tuple(ORACLES)),
    "open": Choice("what answers an open question", ("cards", "prompts")),
    "reaction": Choice("the reaction procedure", ("one-page", "ladder")),
    "altered": Choice("roll for an altered scene as each one starts", SWITCH),
    "fights": Choice("the fight rules", ("free", "old-school", "yoma")),
    "tactics": Choice("how foes decide", ("style", "one-page", "script")),
    "dungeons": Choice("the generator for a new dungeon", ("areas", "rooms")),
    "heroic": Choice("heroic mode in old-school fights", SWITCH[::-1]),
    "shared-turns": Choice("foes of one name share a turn", SWITCH[::-1]),
    "dice": Choice("manual asks for your real dice instead of rolling", ("auto", "manual")),
    "journal": Choice("a scene's entries in the order played, or by field", ("played", "fields")),
}


@dataclass(frozen=True, slots=True)
class Preset:
    """A published solo aid, as the settings that play it."""

    summary: str
    settings: dict[str, str]


def _preset(summary: str, *values: str) -> Preset:
    keys = ("oracle", "open", "reaction", "altered", "fights", "tactics", "dungeons")
    return Preset(summary, dict(zip(keys, values, strict=True)))


PRESETS = {
    "one-page": _preset(
        "Any game. Yes/no with “and” and “but”, cards, free-form fights.",
        *("one-page", "cards", "one-page", "on", "free", "style", "areas"),
    ),
    "solus": _preset(
        "Old-school fantasy. A d6 oracle, d20 fights, dungeons to scale.",
        *("ladder", "prompts", "ladder", "off", "old-school", "style", "rooms"),
    ),
    "yoma": _preset(
        "Spirit hunts in old Japan. A 2d10 oracle, fights paid in Energy.",
        *("twist", "prompts", "one-page", "off", "yoma", "script", "areas"),
    ),
}
