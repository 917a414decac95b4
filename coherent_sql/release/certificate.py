"""The one paper meant for the recipient. It says nothing that depends on which items were treated, or how much."""

from typing import Any

from coherent_sql.audit.audit import Audit
from coherent_sql.hide.tuning import SMALLEST_POOL
from coherent_sql.release.release import Release

STATEMENT = (
    "This data was altered under its owner's confidentiality policy, then read back and checked against that policy. "
    "The file is the one that was checked if its SHA-256 hash is the one given here."
)
LIMITS = {
    "swap": "Some lines have been moved between baskets, so a single basket is no proof of a purchase.",
    "withhold": "Some lines have been left out, so totals may be too low.",
    "rows": "Some baskets have been added, so totals may be too high and a basket is no proof of a purchase.",
    "edits": "Some lines have been left out or changed, so totals may differ from the true ones.",
}


def certificate(audit: Audit, release: Release, name: str) -> dict[str, Any]:
    policy = audit.policy
    return {
        "release": name,
        "sha256": audit.hashes["release"],
        "date": audit.date,
        "baskets": audit.baskets_after,
        "columns": ["tid", "item", *(column.name for column in release.columns)],
        "statement": STATEMENT,
        "exact": _exact(audit, release),
        "limits": [LIMITS.get(str(policy.method)) or LIMITS[policy.aim.unit]],
    }


def _exact(audit: Audit, release: Release) -> list[str]:
    policy, replay = audit.policy, release.replay
    if policy.aim.unit == "rows":
        return ["Every real basket is here, with all its lines."]
    exact = ["The number of baskets is exact."]
    if policy.method == "withhold":
        exact.append("Every line is a real purchase, in its own basket.")
    if policy.method != "swap" or (replay and replay.n_corrected):
        return exact
    exact.append("The number of different items in each basket is exact.")
    # A window that overlaps an earlier release may hold only one of two baskets that traded lines.
    if not (audit.drift or (replay and replay.n_halves)):
        exact.append("The number of baskets that hold each item is exact.")
        if totals := [column.name for column in release.columns if not column.of_basket]:
            exact.append(f"Each item has all its own values of {', '.join(totals)}, so their totals are exact.")
        if policy.within:
            groups = " and ".join(policy.within)
            exact.append(
                f"They are also exact within each {groups} that each release gave {SMALLEST_POOL} new baskets or more."
            )
    return exact
