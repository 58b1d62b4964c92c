"""What generators add to a dossier: the fields that are left to be rolled later."""

from collections.abc import Iterator

from soloterm.rules.games.generator_schema import NAME
from soloterm.rules.games.generators import applies
from soloterm.store.campaign import Db
from soloterm.store.models.fields import fields_of
from soloterm.store.models.lists import Element, Listed
from soloterm.story.generators.catalogue import generator_for
from soloterm.story.lists.views.dossier import DETAILS, Detail, Section


@DETAILS.add
def _left_for_later(db: Db, item: Listed) -> Iterator[Detail]:
    """An element with fewer than two of a generator's fields was not generated, and shows none."""
    had = fields_of(db, item.id) if isinstance(item, Element) else {}
    generator = generator_for(db, item.kind, had) if had and isinstance(item, Element) else None
    if generator and len(generator.fields.keys() & had.keys() - {NAME}) > 1:
        for key, recipe in generator.fields.items():
            if (
                recipe.later
                and recipe.to == "field"
                and key not in had
                and applies(generator, key, had)
            ):
                yield Detail(Section.UNROLLED, "", key)
