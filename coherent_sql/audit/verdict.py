"""An audit in words: the verdict, what to do, and how far the check reaches. Each says only what was recounted."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Literal, NamedTuple

from coherent_sql import syntax
from coherent_sql.audit.links import Link
from coherent_sql.audit.secrets import secrets
from coherent_sql.audit.totals import Disclosure
from coherent_sql.mine.summary import counted
from coherent_sql.policy import Policy

if TYPE_CHECKING:
    from coherent_sql.audit.audit import Audit

NAMED = 3  # in a list, before the rest are counted

Label = Callable[[str], str]
"""Gives the name to print for an item."""


class Advice(NamedTuple):
    action: Literal["send", "send only if", "do not send"]
    text: str


def headline(audit: "Audit") -> str:
    """The word HIDDEN is kept for data with no link left."""
    found, label, where = audit.findings, audit.label, f"in {counted(audit.baskets, 'basket')}"
    strongest = _strongest(audit)
    figures = f" {described(strongest, label)}" if strongest else ""
    totals = f" {disclosed(audit.totals[0], label)}" if audit.totals else ""
    if not audit.hidden:
        n_rules, n_links = len(found.holding), found.n_links
        rules = f"{counted(n_rules, 'rule')} still {'holds' if n_rules == 1 else 'hold'}" if n_rules else ""
        links = f"{counted(n_links, 'link')} {'shows' if n_links == 1 else 'show'}" if n_links else ""
        what = " and ".join(filter(None, [rules, links])) or "the totals give a secret away"
        return f"EXPOSED: {what} {where}.{figures}{totals}"
    if audit.earlier or (audit.excused and not audit.totals):
        return f"The secrets are hidden from now on, but {_earlier(audit)}.{totals}"
    if audit.totals:
        return f"The lines are mixed {where}, but the totals that you accepted show the link.{totals}"
    start = "" if audit.changed else "Nothing had to change. " if audit.seed is not None else ""
    if strongest:
        return f"{start}The rules no longer hold {where}, but the link still shows.{figures}"
    if near := _below_thresholds(audit):
        return f"{start}The rules no longer hold {where}, but lower thresholds still find them: {near}."
    if audit.rows_added and audit.policy.means.edit == "insert" and audit.links:  # too weak a link for the test
        likeliest = described(min(audit.links, key=lambda link: link.view.p_value), label)
        return f"The rules no longer hold {where}, but their items are still bought together. {likeliest}"
    return f"{start}HIDDEN: nothing is exposed {where}."


def advice(audit: "Audit") -> Advice:
    label = audit.label
    if not audit.hidden:
        secret = {*(audit.findings.failing - audit.excused), *(each.secret for each in audit.totals)}
        return Advice("do not send", f"Do not send it: it gives away {_secrets(audit, secret)}.")
    known = []
    if strongest := _strongest(audit):
        x, y = _sides(strongest, label)
        known.append(f"that {x} {'avoids' if strongest.view.apart else 'goes with'} {y}")
    elif audit.totals:
        known.append(f"that {label(audit.totals[0].item)} goes with {label(audit.totals[0].partner)}")
    elif _below_thresholds(audit):
        known.append("what a miner finds at lower thresholds")
    elif audit.policy.means.edit == "insert" or not audit.changed:
        known.append(f"which baskets really hold {_secrets(audit, [s.shown for s in secrets(audit.policy)])}")
    if audit.earlier:
        known.append(f"what earlier baskets show of {_secrets(audit, [each.secret for each in audit.earlier])}")
    if audit.siblings:
        item, sibling, partner = map(label, audit.siblings[0][:3])
        known.append(f"that {partner} goes with {sibling}, a sibling of {item}")
    if known:
        return Advice("send only if", f"Send it only if it may be known {', and '.join(known)}.")
    return Advice("send", "Send it.")


def sensitivity(audit: "Audit") -> str | None:
    """How strong a link would have had to be to show, for the pair that would have needed the strongest."""
    links = [link for link in audit.links if link.view.chance and not link.view.shows and link.group is None]
    if audit.findings.showing or not links:
        return None
    link = max(links, key=lambda link: (link.view.shows_at or float("inf")) / link.view.chance)
    view, pair = link.view, " and ".join(_sides(link, audit.label))
    if view.shows_at is None:
        return f"The baskets are too few for any link of {pair} to show."
    return (
        f"A link of {pair} would have shown from {counted(view.shows_at, 'shared basket')}, "
        f"{view.shows_at / view.chance:,.1f} times chance. A weaker one could go unseen."
    )


def described(link: Link, label: Label) -> str:
    view, (x, y) = link.view, _sides(link, label)
    where = "" if link.group is None else f" of the slice {link.group!r}"
    text = f"{x} and {y} share {'only ' * view.apart}{counted(view.n_both, 'basket')}{where} where chance gives "
    text += f"{view.chance:,.1f}, at a lift of {view.lift:,.1f}"
    places = [(place, a, b) for place, a, b in [(view.place, x, y), (view.place_back, y, x)] if place]
    if places and view.linked:
        place, item, partner = min(places, key=lambda entry: entry[0])
        text += f", and {partner} is recommendation {place:,} for {item}"
    return f"{text}."


def disclosed(each: Disclosure, label: Label) -> str:
    item, partner = label(each.item), label(each.partner)
    if each.place is None:
        return f"The totals by {each.by} keep {item} linked with {partner}, however its lines are dealt."
    return (
        f"The totals by {each.by} single out {partner} as the partner of {item}: "
        f"by the likeness of their counts, it comes number {each.place:,} of {each.among:,}."
    )


def some(names: Iterable[str], separator: str = ", ") -> str:
    """The first few, and how many more there are."""
    every = list(names)
    return separator.join(every[:NAMED]) + (f" and {len(every) - NAMED:,} more" if len(every) > NAMED else "")


def scope(audit: "Audit") -> str:
    """What "hidden" covers."""
    policy = audit.policy
    items = syntax.show_itemset(map(audit.label, policy.items))
    parts = _coherent_scope(policy) if policy.aim.symmetric else _classic_scope(policy, audit.baskets, items)
    if policy.aim.unlinks:
        parts += ["every link between the items and sides of a secret"] if policy.secret_itemsets else []
        parts += [f"every link of {items} with anything else"] if items else []
    return "; ".join(parts)


def _strongest(audit: "Audit") -> Link | None:
    """Each secret's links come strongest first. Those that fail the check go before those that are excused."""
    firsts = {link.pair.secret: link for link in reversed(audit.findings.showing)}.values()
    return min(firsts, key=lambda link: (link.pair.secret in audit.excused, link.view.p_value), default=None)


def _sides(link: Link, label: Label) -> list[str]:
    return [" + ".join(map(label, side)) for side in (link.pair.x, link.pair.y)]


def _secrets(audit: "Audit", shown: Iterable[str]) -> str:
    wanted = set(shown)
    return some((",".join(map(audit.label, s.names)) for s in secrets(audit.policy) if s.shown in wanted), "; ")


def _earlier(audit: "Audit") -> str:
    if not audit.earlier:
        return f"baskets that went out before still show {_secrets(audit, audit.excused)}"
    return some(
        f"{counted(n, 'earlier basket')} still {'shows' if n == 1 else 'show'} {_secrets(audit, [secret])}"
        for secret, n in audit.earlier
    )


def _below_thresholds(audit: "Audit") -> str | None:
    """For classic secrets: the one that is nearest to holding, as long as any basket has it."""
    policy = audit.policy
    if policy.aim.symmetric:
        return None
    criterion = policy.criterion()
    rules = [(s.antecedent, s.consequent, s.after) for s in audit.secrets]
    rules += [(check.antecedent, check.consequent, check.cells) for check in audit.checks]
    if present := [rule for rule in rules if rule[2].n_both]:
        x, y, cells = max(present, key=lambda rule: rule[2].excess)
        names = " => ".join(syntax.show_itemset(map(audit.label, side)) for side in (x, y) if side)
        text = f"{names} is in {counted(cells.n_both, 'basket')} against {criterion.floor.baskets(audit.baskets):,}"
        return text + (f", at {cells.confidence:.1%} against {float(criterion.confidence):.1%}" if y else "")
    sold = [link.pair.x[0] for link in audit.findings.links if link.pair.secret in policy.items and link.view.n_both]
    return f"{audit.label(sold[0])} still has weaker rules" if sold else None


def _coherent_scope(policy: Policy) -> list[str]:
    parts = []
    if policy.itemsets:
        extra = {policy.extra_items(names) for names in policy.itemsets}
        reach = "plus one more item" if extra == {1} else f"within {policy.max_size} items (or plus one item)"
        parts.append(
            f"every split of each secret itemset, and every coherent rule of that itemset {reach} "
            "that rests on two baskets or more"
        )
    if policy.rules:
        parts.append("the one split that each secret rule names")
    return parts


def _classic_scope(policy: Policy, n_baskets: int, items: str) -> list[str]:
    criterion, parts = policy.criterion(), []
    terms = f"at a count of {criterion.floor.baskets(n_baskets):,}"
    if items:
        size = f"of up to {policy.max_size} items" if policy.max_size else "of any size"
        parts.append(f"every rule {size} with {items} on either side")
    if policy.rules:
        parts.append("each secret rule, in its own direction")
    if parts:
        terms += f" and a confidence of {float(criterion.confidence):g}"
    if policy.itemsets:
        parts.append("each secret itemset")
    return [f"{'; '.join(parts)}, {terms}"]
