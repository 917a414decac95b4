"""Rows of results as short tables, for the terminal and for reprs. A printed rule can be pasted back as one."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from coherent_sql.api.rows import Family, Itemset, Recommendation, Rule, ScoredRule
from coherent_sql.syntax import Names, show_itemset, show_rule
from coherent_sql.workspace.labels import Labels

ARROWS = {"coherent": "<=>", "negative": "<=> not", "classic": "=>", "link": "=>", "apart": "=>"}
CELLS = {"both": "n_both", "X only": "n_antecedent_only", "Y only": "n_consequent_only", "neither": "n_neither"}
OPTIONAL_MEASURES = ("p_value", "closeness", "value", "item_value", "n_customers", "chance")
OTHER_ITEMS = 3  # shown of a family, besides those of its strongest rule


class Listing(NamedTuple):
    header: list[str]
    rows: list[list[object]]


class Glance(NamedTuple):
    """The start of a result."""

    listing: Listing
    n_covered: int  # of the result's rows
    legend: str = ""


def rules(found: Sequence[Rule], labels: Labels, kind: str, sort: str | None) -> Listing:
    measures = _measures(found, ["support" if kind == "classic" else "scd", "confidence", "lift"], sort)
    rows = [[_rule(r, labels, ARROWS[kind]), *_values(r, [*CELLS.values(), *measures])] for r in found]
    return _with_column("group", found, Listing(["rule", *CELLS, *measures], rows))


def folded_rules(found: Sequence[Rule], labels: Labels, sort: str | None, most: int, *, each_group: bool) -> Glance:
    """Classic rules in at `most` rows. X => Y and its mirror Y => X share a row, which the surer one leads."""
    pairs: dict[object, list[Rule]] = {}
    n_rows: Counter[str | None] = Counter()
    for rule in found:
        key, group = (rule.group, frozenset([rule.antecedent, rule.consequent])), rule.group if each_group else None
        if key in pairs:
            pairs[key].append(rule)
        elif n_rows[group] < most:
            pairs[key] = [rule]
            n_rows[group] += 1
    leaders = [max(pair, key=lambda rule: rule.confidence) for pair in pairs.values()]
    listing, n_covered = rules(leaders, labels, "classic", sort), sum(map(len, pairs.values()))
    if n_covered == len(leaders):
        return Glance(listing, n_covered)
    place = listing.header.index("confidence") + 1
    listing.header.insert(place, "reverse")
    for row, rule in zip(listing.rows, leaders, strict=True):
        row.insert(place, rule.n_both / (rule.n_both + rule.n_consequent_only))
    return Glance(listing, n_covered, "X => Y and Y => X share a row; `reverse` is the confidence of Y => X.")


def links(found: Sequence[Rule], labels: Labels) -> Listing:
    measures = _measures(found, ["chance", "confidence"], None)
    rows = [[_rule(r, labels, "=>"), *_values(r, ["n_both", *measures, "n_lines"])] for r in found]
    return _with_column("group", found, Listing(["pair", "both", *measures, "lines"], rows))


def itemsets(found: Sequence[Itemset], labels: Labels) -> Listing:
    rows: list[list[object]] = [[show_itemset(labels.shown(s.items)), s.count, s.support] for s in found]
    return _with_column("group", found, Listing(["itemset", "count", "support"], rows))


def families(found: Sequence[Family], labels: Labels, kind: str, sort: str | None) -> Listing:
    strength = "scd" if kind in ("coherent", "negative") else "confidence"
    measures = _measures([f.rule for f in found], [strength, "lift"], sort)
    rows = [
        [_rule(f.rule, labels, ARROWS[kind]), *_values(f.rule, ["n_both", *measures]), f.n_rules, _others(f, labels)]
        for f in found
    ]
    return _with_column("group", found, Listing(["strongest rule", "both", *measures, "rules", "other items"], rows))


def scores(found: Sequence[ScoredRule], labels: Labels) -> Listing:
    """With groups, a rule is named once, above a row for each."""
    names = [_rule(r, labels, "=> not" if r.negative else "=>") for r in found]
    if not found or found[0].group is None:
        measures = _measures(found, ["scd", "support", "confidence", "lift"], None)
        rows = [[name, *_values(r, [*CELLS.values(), *measures])] for name, r in zip(names, found, strict=True)]
        return Listing(["rule", *CELLS, *measures], rows)
    measures = [*_measures(found, ["support", "lift"], None), "confidence", "change"]
    rows = [
        [name if name != above else "", r.group, *_values(r, ["n_both", *measures]), "yes" if r.beyond_chance else ""]
        for above, name, r in zip(["", *names], names, found, strict=False)
    ]
    return Listing(["rule", "group", "both", *measures, "beyond chance"], rows)


def recommendations(found: Sequence[Recommendation], labels: Labels) -> Listing:
    def reason(r: Recommendation) -> str:
        return show_rule(labels.shown(r.antecedent), labels.shown(r.consequent)) if r.antecedent else "(best seller)"

    rows: list[list[object]] = [
        [r.rank, *labels.shown([r.item]), reason(r), r.n_both, r.confidence, r.lift] for r in found
    ]
    return _with_column("basket", found, Listing(["rank", "item", "rule", "both", "confidence", "lift"], rows))


def _rule(rule: Rule, labels: Labels, arrow: str) -> str:
    return show_rule(labels.shown(rule.antecedent), labels.shown(rule.consequent), arrow)


def _others(family: Family, labels: Labels) -> str:
    others: Names = family.items[len(family.rule.antecedent + family.rule.consequent) :]
    more = f" and {len(others) - OTHER_ITEMS:,} more" if len(others) > OTHER_ITEMS else ""
    return show_itemset(labels.shown(others[:OTHER_ITEMS])) + more


def _measures(found: Sequence[Rule], usual: list[str], sort: str | None) -> list[str]:
    """The usual ones, the one that gave the order, and those that were asked for."""
    asked = [name for name in OPTIONAL_MEASURES if any(getattr(rule, name) is not None for rule in found)]
    return [name for name in dict.fromkeys([*usual, sort, *asked]) if name and name != "n_both"]


def _values(rule: Rule, names: Sequence[str]) -> list[object]:
    return [getattr(rule, name) for name in names]


def _with_column(name: str, found: Sequence[object], listing: Listing) -> Listing:
    """Put an attribute in front, if the rows have it."""
    values = [getattr(row, name) for row in found]
    if all(value is None for value in values):
        return listing
    return Listing([name, *listing.header], [[value, *row] for value, row in zip(values, listing.rows, strict=True)])
