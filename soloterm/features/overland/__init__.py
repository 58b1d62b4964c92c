"""The hex map, and the journey across it."""

from soloterm.rules.features import Feature, Setting

FEATURE = Feature(
    order=100,
    parts=("models", "commands", "views", "screen", "records", "export", "archive"),
    settings={
        "map": Setting(
            "what /region starts; auto follows your book", ("auto", "land", "sector", "sea")
        ),
        "weather": Setting("a journey rolls each day's weather, which can slow it", ("on", "off")),
        "lost": Setting("the party can get lost off the road", ("on", "off")),
        "events": Setting(
            "the journey's events; off leaves One Page's hex event", ("on", "off", "none")
        ),
        "rations": Setting("camp uses a ration for each hero", ("on", "off")),
        "fatigue": Setting("hard travel adds fatigue, and camp clears it", ("on", "off")),
    },
    always_listed=("/region", "/sector", "/camp", "/set rations", "/set fatigue", "travel"),
    tables=("region",),
)
