"""Playing an adventure, a gamebook or a book of prompts, with nothing seen before its time."""

from soloterm.rules.features import EntryStyle, Feature

FEATURE = Feature(
    order=72,
    parts=("commands", "views", "screen"),
    states=("adventures",),
    entry_styles={
        "passage": EntryStyle(mark="◇ ", shows_its_top=True),
        "referee": EntryStyle(words="soft", mark="» ", shows_its_top=True),
    },
    always_listed=("/adventure", "adventures"),
)
