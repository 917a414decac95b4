"""Time coherent-sql against its speed targets, from one Parquet file to the complete result.

python benchmarks/speed.py                   on seeded generated data
python benchmarks/speed.py --data FOLDER     on the public sets, or your own files
python benchmarks/speed.py --full            instead, each search beside every peer; much longer
"""

import argparse
import math
import statistics
import tempfile
from functools import partial

import inputs
import jobs
from contest import contest, fastest

from coherent_sql import open_baskets

OURS = "coherent-sql"
RUSKET = ["rusket eclat", "rusket fpgrowth"]
DOCUMENTED = ["rusket", "mlxtend", "rusket with `min_item_count`"]
CLOSED_SUPPORTS = {"mushroom": "0.05", "chess": "0.5", "connect": "0.5", "dense": "0.1"}
SHOPS = ["retail", "completejourney_transactions", "long-tailed"]
LARGE = 500_000  # rows
TEN_MILLION = inputs.Shape(960_000, 9, 100_000, 4, 0.0003)
OUR_TIMEOUT = 300


class Bench:
    def __init__(self, sets, folder, arguments):
        self.sets, self.folder, self.repeats, self.timeout = sets, folder, arguments.repeats, arguments.timeout
        self.shops = [data for data in sets if data.name in SHOPS] or sets[:1]

    def row(self, job, data, us, other, goal, lead=False):
        """The ratio is our time over the other's, or with `lead` the other's over ours."""
        ratio = None
        if other and not (us.fate or other.fate):
            ratio = other.seconds / us.seconds if lead else us.seconds / other.seconds
        time = us.fate or f"{us.seconds:.2f} s, {us.megabytes:,} MB"
        shown = "" if ratio is None else f"{ratio:.1f}x as fast" if lead else f"{ratio:.2f} of the time"
        print(f"| {job} | {data.name} | {time} | {other or ''} | {shown} | {goal} |", flush=True)
        return ratio

    def mean(self, job, ratios, goal, note=""):
        if ratios := [ratio for ratio in ratios if ratio]:
            print(f"| {job} | geometric mean | | {note} | {statistics.geometric_mean(ratios):.1f}x as fast | {goal} |")

    def closed(self):
        for data in self.sets:
            if support := CLOSED_SUPPORTS.get(data.name):
                ours = partial(jobs.ours, data, "classic_itemsets", min_support=support)
                entries = {OURS: partial(ours, closed=True), "pyfim, closed": partial(jobs.pyfim_closed, data, support)}
                closed, pyfim = contest(entries, self.repeats, OUR_TIMEOUT)
                (maximal,) = contest({OURS: partial(ours, maximal=True)}, self.repeats, OUR_TIMEOUT)
                for kind, us in [("closed", closed), ("maximal", maximal)]:
                    self.row(f"`--{kind}` at {support}", data, us, pyfim, "5 or less, in 1 GB")

    def one_item(self):
        for data in [*self.shops, inputs.generate("10 million rows", TEN_MILLION, self.folder)]:
            pair = rare_pair(data)
            ours = partial(jobs.ours, data)
            entries = {
                "`mine`": partial(ours, "mine"),
                "`--with`": partial(ours, "mine", containing=[pair[1:]]),
                "`explain`": partial(ours, "explain", pair),
            }
            full, *narrow = contest(entries, self.repeats, OUR_TIMEOUT, same_answer=False)
            entries = {"`--target`": partial(ours, "mine", target=pair[1:])}
            entries |= {name: partial(jobs.peer, data, name, "target", item=pair[1]) for name in RUSKET}
            target, *rusket = contest(entries, self.repeats, self.timeout)
            for us in [target, *narrow]:
                self.row(us.name, data, us, full, "0.25 or less")
            self.row(target.name, data, target, fastest(rusket), "2x" if data.rows > 5_000_000 else "1x", lead=True)

    def top(self):
        for data in self.shops:
            for call, sort in [("mine", "scd"), ("mine", "n_both"), ("classic_rules", "leverage")]:
                best = getattr(open_baskets(data.path), call)(top=20, sort=sort)
                last = getattr(best[-1], sort) * (best.baskets if sort == "leverage" else 1) if len(best) == 20 else 2
                guess = {"min_count": max(2, math.floor(last))} | ({"min_confidence": 0} if call != "mine" else {})
                entries = {
                    OURS: partial(jobs.ours, data, call, top=20, sort=sort),
                    f"`--min-count {guess['min_count']}`": partial(jobs.ours, data, call, sort=sort, **guess),
                }
                us, guessed = contest(entries, self.repeats, OUR_TIMEOUT, same_answer=False)
                self.row(f"`{call.replace('_', ' ')} --top 20` by {sort}", data, us, guessed, "2 or less")

    def classic(self):
        by_core, by_manual = [], []
        for data in self.sets:
            if data.rows >= LARGE:
                entries = {OURS: partial(jobs.ours, data, "classic_rules", **thresholds(data))}
                entries |= {f"{name} core": partial(jobs.peer, data, name, "classic") for name in RUSKET}
                entries |= {name: partial(jobs.documented, data, name) for name in DOCUMENTED}
                us, *core, rusket, mlxtend, tuned = contest(entries, self.repeats, self.timeout)
                by_core.append(self.row("`classic rules`", data, us, fastest(core) or core[0], "", lead=True))
                leads = [self.row("`classic rules`", data, us, one, "2x", lead=True) for one in (rusket, mlxtend)]
                by_manual.append(min(filter(None, leads), default=None))
                self.row("`classic rules`", data, us, tuned, "", lead=True)
        self.mean("`classic rules`", by_core, "1x", "rusket's core")
        self.mean("`classic rules`", by_manual, "5x", "the faster of the manuals' examples, where one finished")

    def prepared(self):
        for data in self.shops:
            classic, mine = ("classic_rules", thresholds(data)), ("mine", {})
            for first, (call, options) in [(mine, ("mine", {"min_count": 3})), (classic, classic), (mine, classic)]:
                # Only its first run counts: a later one would find the pairs that this one kept.
                (us,) = contest({OURS: partial(jobs.ours_prepared, data, first, call, **options)}, 0, OUR_TIMEOUT)
                (plain,) = contest({"unprepared": partial(jobs.ours, data, call, **options)}, self.repeats, OUR_TIMEOUT)
                self.row(f"Prepared: `{call}` after `{first[0]}`".replace("_", " "), data, us, plain, "0.5 or less")

    def size4(self):
        for data in self.sets:
            if data.name == "online_retail":
                (us,) = contest({OURS: partial(jobs.ours, data, "mine", max_size=4, min_count=30)}, 0, OUR_TIMEOUT)
                self.row("`mine --max-size 4 --min-count 30`", data, us, None, "finishes")

    def beside_peers(self):
        """Each search against the fastest of all peers. The deep ones run on one sparse input."""
        miners = [*RUSKET, "pyfim"]
        for job, size, names, sets in [
            ("`mine`", 3, [*miners, "fastapriori"], self.sets),
            ("`mine --max-size 2`", 2, ["SciPy"], self.sets),
            ("`mine --max-size 4`", 4, miners, self.shops[-1:]),
            ("`classic rules`", None, miners, self.sets),
        ]:
            ratios = []
            for data in sets:
                call, options = ("mine", {"max_size": size}) if size else ("classic_rules", thresholds(data))
                theirs = {"job": "coherent", "max_size": size} if size else {"job": "classic"}
                ratios.append(self._race(job, data, partial(jobs.ours, data, call, **options), names, theirs))
            self.mean(job, ratios, "2x")
        data = self.shops[-1]
        depth = max(level.size for level in open_baskets(data.path).mine(search="levelwise").levels if level.rules)
        ours = partial(jobs.ours, data, "mine", search="levelwise")
        self._race("`mine --search levelwise`", data, ours, miners, {"job": "levelwise", "depth": depth})

    def _race(self, job, data, ours, names, theirs):
        entries = {OURS: ours} | {name: partial(jobs.peer, data, name, **theirs) for name in names}
        us, *others = contest(entries, self.repeats, self.timeout)
        return self.row(job, data, us, fastest(others) or others[0], "2x", lead=True)


def thresholds(data):
    return {"min_count": data.min_count, "min_confidence": data.confidence}


def rare_pair(data):
    """The strongest pair whose commoner item, which comes last, is in under 1% of the baskets."""
    source = open_baskets(data.path)
    pairs = source.mine(max_size=2) or source.mine(near=1_000)
    rule = next(rule for rule in pairs if 100 * (rule.n_both + rule.n_consequent_only) < pairs.baskets)
    return rule.antecedent + rule.consequent


def main():
    targets = ["closed", "one_item", "top", "classic", "prepared", "size4"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", metavar="FOLDER")
    parser.add_argument("--jobs", nargs="+", choices=targets, default=targets)
    parser.add_argument("--full", action="store_true", help="each search beside every peer")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="these inputs only")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--timeout", type=int, default=6, help="seconds for one run of a race with peers")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        every = inputs.from_folder(arguments.data, folder) if arguments.data else inputs.generated(folder)
        bench = Bench([data for data in every if not arguments.only or data.name in arguments.only], folder, arguments)
        print("| Job | Data | Our time and peak memory | Against | Ratio | Target |\n" + "|---" * 6 + "|")
        for job in ["beside_peers"] if arguments.full else arguments.jobs:
            getattr(bench, job)()


if __name__ == "__main__":
    main()
