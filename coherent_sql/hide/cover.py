"""Choose the items to treat: the cheapest set that has one end of every secret pair."""

from collections import Counter
from collections.abc import Collection, Iterable

from coherent_sql import syntax
from coherent_sql.audit.categories import key
from coherent_sql.audit.links import FIRST_SCREEN, Link, secret_pairs
from coherent_sql.errors import CannotHideError
from coherent_sql.hide import tuning
from coherent_sql.hide.job import Job
from coherent_sql.hide.solver import Program
from coherent_sql.syntax import Names, Split


def is_suspect(link: Link) -> bool:
    """Whether a pair stands out, even if it is not linked. One that chance alone ranks high does not."""
    view = link.view
    place, by_chance = view.place or 0, view.chance_place or 0
    return view.p_value < tuning.SUSPECT_P_VALUE or (
        0 < place <= FIRST_SCREEN + tuning.SPARE_PLACES and by_chance > max(place, FIRST_SCREEN)
    )


def kept_itemsets(job: Job) -> list[Names]:
    return [entry.items if isinstance(entry, Split) else entry for entry in job.policy.keep]


def items_to_treat(job: Job, *, kept_may_change: bool) -> list[str]:
    """Items that earlier releases treated come first: an item that was treated in only some would keep its company."""
    before, spelling = job.before, job.data.spelling
    showing = {check.secret for check in before.holding} | {k.pair.secret for k in before.links if is_suspect(k)}
    earlier = {key(name, spelling) for name in (job.history.treated if job.history else ())}
    barred = _barred(job, kept_may_change)
    chosen = [name for name in job.policy.secret_items if key(name, spelling) in earlier and name not in barred]
    pairs = []
    for secret, a, b in secret_pairs(job.policy):
        ends = [a] if b is None else [a, b]
        if secret in showing and not set(ends) & set(chosen):
            _refuse_kept_pair(job, secret, ends)
            if not (free := [name for name in ends if name not in barred]):
                raise CannotHideError(
                    f"{secret} can be hidden only by changing {' or '.join(ends)}, which is barred by "
                    f"{' and '.join(dict.fromkeys(barred[name] for name in ends))}. Leave one item free."
                )
            pairs.append(free)
    return chosen + _cheapest(job, pairs)


def changeable(job: Job, secrets: Collection[str], *, kept_may_change: bool) -> list[str]:
    """Every item of these secrets that the policy lets change."""
    barred = _barred(job, kept_may_change)
    names = (name for secret, *ends in secret_pairs(job.policy) if secret in secrets for name in ends)
    return [name for name in dict.fromkeys(names) if name and name not in barred]


def _barred(job: Job, kept_may_change: bool) -> dict[str, str]:
    """The secret names that may not be treated, each with the option that says so."""
    terms: list[tuple[str, Iterable[str]]] = [("--protect", [name]) for name in job.policy.protect]
    terms += [] if kept_may_change else [("--keep", names) for names in kept_itemsets(job)]
    return {
        name: f"{option} {syntax.show_itemset(names)}"
        for option, names in terms
        for name in job.policy.secret_items
        if set(job.ids(name)) & set(job.ids(*names))
    }


def _refuse_kept_pair(job: Job, secret: str, ends: list[str]) -> None:
    for names in kept_itemsets(job):
        if all(set(job.ids(name)) & set(job.ids(*names)) for name in ends):
            raise CannotHideError(
                f"Keeping {syntax.show_itemset(names)} together would give away the secret {secret}. "
                "Leave it out of --keep."
            )


def _cheapest(job: Job, pairs: list[list[str]]) -> list[str]:
    """An item costs its lines. One that a kept rule holds is the last resort."""
    kept = set(job.ids(*(name for names in kept_itemsets(job) for name in names)))
    uses = Counter(name for ends in pairs for name in ends)
    cost = {name: sum(item.n for item in job.items(name)) for name in uses}
    dearest = sum(cost.values())
    cost = {name: lines + dearest * bool(kept & set(job.ids(name))) for name, lines in cost.items()}
    if all(n == 1 for n in uses.values()):  # no item serves two pairs, so the solver need not be loaded
        return [min(ends, key=lambda name: (cost[name], name)) for ends in pairs]
    program = Program()
    chosen = {name: program.variable(1) for name in sorted(uses)}
    for ends in pairs:
        program.require({chosen[name]: 1 for name in ends}, least=1)
    solution = program.minimise({chosen[name]: cost[name] for name in uses}, nodes=tuning.COVER_NODES)
    return [name for name, variable in chosen.items() if not solution.values or solution.values[variable] > 0.5]
