"""Tables of attributes: data whose items are `column=value`, with one value for each column in a basket."""

from coherent_sql.counting.encode import Encoded
from coherent_sql.engine.runner import Table


def attributes(data: Encoded) -> Table | None:
    """(i, attribute, gaps): the items that are values of a column, or None if there are none.

    A column is recognised from the data alone: no basket holds two of its values, and most hold one.
    `attribute` is its id, and `gaps` counts the baskets that hold none.
    """
    runner = data.runner
    with runner.scope() as keep:
        named = runner.table("hide/named_columns", items=data.items)
        if named.empty:
            return None
        found = runner.table("hide/attributes", named=named, covers=data.covers)
        return None if found.empty else keep(found)
