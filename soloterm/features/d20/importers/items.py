"""Makes a magic item of its description."""

import re
from dataclasses import replace

from soloterm.features.d20.importers.blocks import ITEM_LINE, Block
from soloterm.features.d20.importers.english import read_action
from soloterm.features.d20.shapes import Action, Item
from soloterm.rules.errors import Refusal


def item_from(block: Block, credit: str) -> Item:
    """A potion that heals is played, and so is a plain bonus to AC. The rest is there to read."""
    if not block.text:
        raise Refusal("it has no description")
    kind = block.fields.get("kind", "")
    found = ITEM_LINE.fullmatch(kind)
    item = Item(
        block.name,
        properties=("magical",),
        rarity=(block.fields.get("rarity") or (found["rarity"] if found else "")).lower(),
        text=f"{kind}\n{block.text}".strip(),
        credit=credit,
    )
    if kind.lower().startswith("potion"):
        action = read_action(block.name, block.text)
        if action.heal or action.temp_hp:
            action = replace(action, aim="ally")  # a hero can give it to another
        else:
            action = Action(block.name, block.text, unplayed=block.text, aim="ally")
        return replace(item, action=action, used_up=True)
    worn = re.match(
        r"You gain a \+([1-3]) bonus to (?:AC|Armor Class)(?: and saving throws)? while "
        r"(?:you wear|wearing) this \w+\.",
        block.text,
    )
    return replace(item, ac=int(worn[1])) if worn and not kind.lower().startswith("armor") else item
