"""Undercroft, an expansion of Saltmarsh in our own words: sites, curses and a high oracle."""

import json


def rows(*spans):
    return [{"roll": {"min": low, "max": high}, "text": text} for low, high, text in spans]


def table_id(path):
    return f"oracle_rollable:undercroft/{path}"


def table(path, name, *spans, **more):
    kind = {"_id": table_id(path), "type": "oracle_rollable", "dice": "1d100"}
    return kind | {"name": name, "rows": rows(*spans)} | more


def tagged(**tags):
    return {"sundered_isles": tags}


def heading(low, high, name):
    target = table_id(f"site_name/place/{name.lower()}")
    leads_on = {"embed_table": target, "oracle_rolls": [{"oracle": target, "auto": True}]}
    return rows((low, high, name))[0] | leads_on


def card(kind, name, features, dangers, **more):
    own = {"_id": f"delve_site_{kind}:undercroft/{name.lower()}", "name": name}
    return own | {"features": rows(features), "dangers": rows(dangers)} | more


def move(name, **more):
    key = name.lower().replace(" ", "_")
    return {"_id": f"move:undercroft/delve/{key}", "name": name, "roll_type": "no_roll"} | more


PLACE = "{{text>" + table_id("site_name/place") + "}}"
DANGER = table(
    "moves/reveal_a_danger",
    "Reveal a Danger",
    (1, 30, "See the theme"),
    (31, 45, "See the domain"),
    (46, 94, "A denizen blocks the way"),
)
DANGER["rows"].append(
    rows((95, 100, "Two at once"))[0] | {"oracle_rolls": [{"number_of_rolls": 2}]}
)
STATS = ("edge", "shadow", "wits")
DEPTHS = move(
    "Delve the Depths",
    roll_type="action_roll",
    trigger={
        "conditions": [
            {"method": "player_choice", "roll_options": [{"using": "stat", "stat": stat}]}
            for stat in STATS
        ]
    },
    outcomes={key: {"text": "You go on."} for key in ("strong_hit", "miss")}
    | {"weak_hit": {"text": "Roll on the table for your stat."}},
    oracles={
        stat: table(f"moves/delve_the_depths/{stat}", stat.title(), (1, 100, f"By {stat}"))
        for stat in STATS
    },
)
TABLES = [
    table("core/action", "Action", (1, 100, "Tunnel"), replaces=["oracle_rollable:*/core/action"]),
    table("look/descriptor", "Descriptor", (1, 100, "Damp")),
    table("look/focus", "Focus", (1, 100, "Stair")),
    table("ask_the_oracle/likely", "Likely", (1, 25, "Nay"), (26, 100, "Aye")),
    table("omen", "Omen", (1, 100, "Gulls"), match={"text": "It is __worse__."}),
    table("catch", "Catch", (1, 100, "Eels"), tags=tagged(cursed_by=table_id("foul"))),
    table("foul", "Foul Haul", (1, 50, "Teeth"), (51, 100, "Hair")),
    table("boat", "Boat", (1, 100, "A punt")),
    table(
        "haunt",
        "Haunt",
        (1, 50, "It weeps"),
        (51, 100, "It rows itself"),
        tags=tagged(curse={"behavior": "add_result", "oracles": ["oracle_rollable:*/boat"]}),
    ),
    table("site_name/place/cellar", "Cellar Words", (1, 100, "Vault")),
    table("site_name/place/drain", "Drain Words", (1, 100, "Culvert")),
    table("site_name/place", "Place", rows=[heading(1, 50, "Cellar"), heading(51, 100, "Drain")]),
    table(
        "site_name/format",
        "Site Name",
        rows=[rows((1, 100, "Place of Eels"))[0] | {"template": {"text": f"{PLACE} of Eels"}}],
    ),
    table("site_nature/theme", "Site Theme", (1, 60, "Sodden"), (61, 100, "Sealed")),
]
BOOK = {
    "_id": "undercroft",
    "type": "expansion",
    "ruleset": "saltmarsh",
    "datasworn_version": "0.2.0",
    "title": "Undercroft",
    "oracles": {"all": {"name": "Below", "contents": {each["_id"]: each for each in TABLES}}},
    "moves": {
        "delve": {
            "name": "Delve Moves",
            "contents": {
                "depths": DEPTHS,
                "danger": move("Reveal a Danger", oracles={"danger": DANGER}),
            },
        }
    },
    "site_themes": {
        "sodden": card("theme", "Sodden", (1, 20, "Drips"), (1, 30, "The water rises")),
        "sealed": card("theme", "Sealed", (1, 20, "Wax seals"), (1, 30, "Bad air")),
    },
    "site_domains": {
        name: card(
            "domain",
            name,
            (21, 100, feature),
            (31, 45, danger),
            name_oracle=table_id(f"site_name/place/{name.lower()}"),
        )
        for name, feature, danger in [("Cellar", "Casks", "Rot"), ("Drain", "A grate", "A surge")]
    },
    "delve_sites": {
        "tithe": {
            "_id": "delve_site:undercroft/tithe",
            "name": "Tithe Hole",
            "rank": 3,
            "theme": "delve_site_theme:undercroft/sodden",
            "domain": "delve_site_domain:undercroft/cellar",
            "description": "The abbey hid its __salt__ here.",
            "denizens": [
                {"roll": {"min": 1, "max": 90}, "npc": "npc:saltmarsh/marsh/wrecker"},
                {"roll": {"min": 91, "max": 100}, "frequency": "unforeseen"},
            ],
        }
    },
}


def written(folder):
    path = folder / "undercroft.json"
    path.write_text(json.dumps(BOOK), "utf-8")
    return path
