"""d20 games, by the System Reference Document 5.1."""

from soloterm.rules.features import Feature, Setting

FEATURE = Feature(
    order=62,
    parts=("models", "commands", "fight_system", "importers", "screen"),
    settings={
        "levels": Setting(
            "d20 heroes gain levels by XP from foes, or when you say so", ("xp", "milestone")
        )
    },
    choices={"fights": ("d20",)},
)
