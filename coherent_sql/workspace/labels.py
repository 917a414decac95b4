"""With --names, an item has an id and a label. This turns what is typed into ids, and ids into what is printed."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property

from coherent_sql.counting.encode import Spelling
from coherent_sql.engine.runner import AnyRunner, Table
from coherent_sql.errors import OptionError
from coherent_sql.load.options import Loaded
from coherent_sql.syntax import Names

MOST_LISTED = 10


class Labels:
    """An item can be typed as its id, as its label, or as `label [id]`. An id comes before another item's label.

    Without --names there are no labels, and every name stands for itself.
    """

    def __init__(self, by_id: Mapping[str, str | None], ignore_case: bool = False) -> None:
        self._by_id, self._ignore_case = by_id, ignore_case

    def ids(self, typed: Iterable[str]) -> Names:
        """Each item once. A name that fits no item is left as it is, for the caller to report."""
        return tuple(dict.fromkeys(map(self._id, typed)))

    def shown(self, ids: Iterable[str]) -> Names:
        """Names that `ids` reads back: the label, followed by the id if the label alone would not say which item."""
        return tuple(map(self._shown, ids))

    def plain(self, ids: Iterable[str]) -> Names:
        """The labels alone, as the columns of a result hold them. An item without one keeps its id."""
        return tuple(self._by_id.get(item) or item for item in ids)

    def unknown(self, ids: Iterable[str]) -> list[str]:
        """Those that are no item's id. Without labels nothing is known of the items, and none is returned."""
        return [item for item in ids if self._by_id and self._key(item) not in self._ids]

    @property
    def known(self) -> list[str]:
        """Every id and label, to suggest one in place of a misspelt name."""
        return [*self._by_id, *filter(None, self._by_id.values())]

    def _id(self, typed: str) -> str:
        fitting = self._fitting(typed)
        if len(fitting) > 1:
            listed = ", ".join(sorted(fitting)[:MOST_LISTED]) + (", ..." if len(fitting) > MOST_LISTED else "")
            raise OptionError(f"{len(fitting):,} items have the label {typed!r}. Give one of their ids: {listed}.")
        return fitting[0] if fitting else typed

    def _shown(self, item: str) -> str:
        label = self._by_id.get(item)
        if not label:
            return item
        return label if self._fitting(label) == [item] else f"{label} [{item}]"

    def _fitting(self, typed: str) -> list[str]:
        key = self._key(typed)
        if key in self._ids:
            return [self._ids[key]]
        if key in self._labelled:
            return self._labelled[key]
        # Either part of `label [id]` may hold brackets of its own, so try each opening one.
        endings = (key[place + 2 : -1] for place in range(len(key)) if key.startswith(" [", place))
        items = (self._ids[ending] for ending in endings if ending in self._ids)
        return [item for item in items if self._key(f"{self._by_id[item]} [{item}]") == key]

    @cached_property
    def _ids(self) -> dict[str, str]:
        return {self._key(item): item for item in self._by_id}

    @cached_property
    def _labelled(self) -> dict[str, list[str]]:
        items = defaultdict(list)
        for item, label in self._by_id.items():
            if label:
                items[self._key(label)].append(item)
        return items

    def _key(self, name: str) -> str:
        composed = unicodedata.normalize("NFC", name.strip())
        return composed.lower() if self._ignore_case else composed


def read_labels(runner: AnyRunner, loaded: Loaded, spelling: Spelling) -> Labels:
    """Runs nothing for a source without labels."""
    query = labels_query(runner, loaded, spelling)
    return Labels(dict(runner.fetch(query)) if query else {}, spelling.ignore_case)


def labels_query(runner: AnyRunner, loaded: Loaded, spelling: Spelling) -> Table | None:
    """(name, label) for every item, if the source has labels."""
    if loaded.labels is None:
        return None
    return runner.query("analysis/labels.item_labels", lines=loaded.lines, labels=loaded.labels, spelling=spelling)
