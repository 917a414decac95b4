"""Group rules into product families.

A rule follows the strongest rule that shares an item with it. One that follows itself founds a family, so the
founders have no item in common. Connected components would not do: a few weak rules join nearly all items into one.
"""

from coherent_sql.engine.runner import AnyRunner, Table


def families(runner: AnyRunner, rules: Table, *, grouped: bool, labelled: bool, top: int | None) -> Table:
    """From a stored table of named rules, best first."""
    with runner.scope() as keep:
        ranked = runner.table("analysis/results.ranked_rules", rules=rules)
        mentions = runner.query("analysis/families.mentions", rules=ranked, grouped=grouped, labelled=labelled)
        items = runner.table("analysis/families.strongest_rules", mentions=mentions)
        leaders = runner.table("analysis/families.leaders", mentions=mentions, items=items)
        while runner.rows("analysis/families.unsettled", leaders=leaders)[0][0]:
            leaders = runner.table("analysis/families.leaders_of_leaders", leaders=leaders)
        shape = {"grouped": grouped, "labelled": labelled, "top": top}
        return keep(runner.table("analysis/families.families", rules=ranked, items=items, leaders=leaders, **shape))
