"""Which features a campaign uses, found without loading any of them."""

import json

from sqlmodel import Session

from soloterm.rules.features import Feature, features
from soloterm.store.models import settings
from soloterm.store.query_cache import ask_sqlite, until_changed


@until_changed
def features_in_use(db: Session) -> tuple[Feature, ...]:
    tables = [table for feature in features() for table in feature.tables]
    tests = [f"EXISTS(SELECT 1 FROM {table})" for table in tables]
    fight_rules = "(SELECT json_group_array(json_extract(data, '$.system')) FROM fight)"
    state_keys = "(SELECT json_group_array(key) FROM state)"
    query = f"SELECT {', '.join([fight_rules, state_keys, *tests])}"
    begun_with, states, *answers = ask_sqlite(db, query)[0]
    kept = set(json.loads(states))
    filled = {table for table, has_rows in zip(tables, answers, strict=True) if has_rows}
    keys = {key for feature in features() for key in feature.choices}
    chosen = {(key, _chosen(db, key)) for key in keys}
    chosen.update(("fights", name) for name in json.loads(begun_with))  # a fight keeps its rules
    return tuple(
        feature
        for feature in features()
        if not (feature.tables or feature.choices or feature.states)
        or kept.intersection(feature.states)
        or filled.intersection(feature.tables)
        or any((key, each) in chosen for key, values in feature.choices.items() for each in values)
    )


def _chosen(db: Session, key: str) -> str:
    """The value in force for one key of `Feature.choices`."""
    if key == "encounter":
        return settings.preset(db).encounter
    if key == "sheet-rules":
        return str(settings.preset(db).data.get("sheet", {}).get("rules", ""))
    return settings.setting(db, key)
