"""The fields and relations of the whole cast, gathered for the readable formats."""

from collections import defaultdict

from soloterm.rules.text import unmarked
from soloterm.store.campaign import Db
from soloterm.store.models import lists
from soloterm.store.models.fields import all_fields
from soloterm.store.models.relations import spelt_out


def fields_by_name(db: Db) -> dict[str, dict[str, str]]:
    fields = all_fields(db)
    everyone = *lists.listed(db, lists.Element), *lists.of_heroes(db)
    return {unmarked(each.name): fields[each.id] for each in everyone if each.id in fields}


def relations_by_name(db: Db) -> dict[str, list[tuple[str, str, str]]]:
    """Each relation stands under both of its ends."""
    relations = defaultdict(list)
    for source, words, target in spelt_out(db):
        for end in (source, target):
            relations[unmarked(end)].append((source, words, target))
    return dict(relations)
