"""d20 games, by the System Reference Document 5.1."""

from soloterm.rules.features import Feature

FEATURE = Feature(
    order=62,
    parts=("models", "commands", "fight_system"),
    choices={"fights": ("d20",)},
)
