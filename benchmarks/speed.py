"""Time coherent-sql beside its peers, from one Parquet file to the complete result. Answers are compared first.

python benchmarks/speed.py                  seeded generated data
python benchmarks/speed.py --data FOLDER    your own files, or the public sets
"""

import argparse
import multiprocessing
import resource
import statistics
import tempfile
import time
from functools import partial

import inputs
import psutil

from coherent_sql import open_baskets

OURS = "coherent-sql"
JOBS = ["mine", "pairs", "classic", "size4", "levelwise", "target"]
DEEP_JOBS = {"size4", "levelwise", "target"}  # these run on one sparse input
MOST_MEMORY = 12 << 30


def our_options(job, data):
    if job == "target":  # the right side of the strongest rule
        rules = open_baskets(data.path).mine(max_size=2, top=1)
        return {"target": (rules or rules.near_misses())[0].consequent}
    classic = {"min_count": data.min_count, "min_confidence": data.confidence}
    return {"pairs": {"max_size": 2}, "size4": {"max_size": 4}, "levelwise": {"search": job}, "classic": classic}.get(
        job, {}
    )


def ours(job, data):
    options = our_options(job, data)

    def run():
        source = open_baskets(data.path)
        return (source.classic_rules if job == "classic" else source.mine)(**options)

    def answer(rules):
        sums = "count(*), sum(n_both), sum(2 * n_both + n_antecedent_only + n_consequent_only)"
        return tuple(value or 0 for value in rules.to_relation().aggregate(sums).fetchall()[0])

    return run, answer


def peer(name, job, data):
    import peers

    miner, size = peers.MINERS.get(name), {"pairs": 2, "mine": 3, "size4": 4}.get(job)
    if name == "SciPy":
        finish = peers.pairs_by_scipy
    elif name == "pyfim" and size in (2, 3):
        finish = partial(peers.coherent_by_pyfim_rules, max_size=size)
    elif job == "classic":
        finish = partial(peers.classic, miner, min_count=data.min_count, confidence=data.confidence)
    elif job == "levelwise":
        depth = max(level.size for level in open_baskets(data.path).mine(search=job).levels if level.rules)
        finish = partial(peers.levelwise, miner, depth=depth)
    elif job == "target":
        finish = partial(peers.target, miner, name=our_options(job, data)["target"][0])
    else:
        finish = partial(peers.coherent_by_itemsets, miner, max_size=size)

    def run():
        return (
            peers.coherent_by_fastapriori(data.path, size) if name == "fastapriori" else finish(peers.Data(data.path))
        )

    return run, lambda rules: (len(rules[0]), int(rules[0].sum()), int(rules[1].sum() + rules[2].sum()))


def worker(tool, job, data, pipe):
    """Run once for each request, so that the tools can take turns."""
    run, answer = ours(job, data) if tool == OURS else peer(tool, job, data)
    try:
        while pipe.recv():
            start = time.perf_counter()
            result = run()
            seconds = time.perf_counter() - start
            pipe.send((seconds, answer(result), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10))
            del result
    except MemoryError:
        pipe.close()


class Contestant:
    def __init__(self, tool, job, data):
        context = multiprocessing.get_context("spawn")
        self.tool, self.times, self.fate = tool, [], None
        self._pipe, other_end = context.Pipe()
        self._process = context.Process(target=worker, args=(tool, job, data, other_end), daemon=True)
        self._process.start()
        other_end.close()

    def run(self, timeout):
        try:
            self._pipe.send(True)
            self.fate = f"over {timeout} s"
            for _ in range(timeout * 2):
                if self._pipe.poll(0.5):
                    seconds, self.answer, self.megabytes = self._pipe.recv()
                    self.fate, self.times = None, [*self.times, seconds]
                    return
                if psutil.Process(self._process.pid).memory_info().rss > MOST_MEMORY:
                    self.fate = "out of memory"
                    break
        except (EOFError, OSError):
            self._process.join()
            self.fate = "crashed" if self._process.exitcode == 1 else "out of memory"
        self.stop()

    def stop(self):
        self._process.kill()

    @property
    def seconds(self):
        return statistics.median(self.times[1:] or self.times)  # the first run pays for imports


def compare(job, data, arguments):
    tools = [OURS, "rusket eclat", "rusket fpgrowth", "pyfim"] + ["fastapriori"] * (job in ("mine", "pairs"))
    field = []
    for tool in tools + ["SciPy"] * (job == "pairs") + ["mlxtend"] * arguments.mlxtend:
        field.append(one := Contestant(tool, job, data))
        one.run(arguments.timeout)
        if not one.fate and not field[0].fate and one.answer != field[0].answer:
            one.fate = f"another answer {one.answer}"
    for _ in range(arguments.repeats):
        for one in field:
            if not one.fate and (one.tool == OURS or one.seconds < 3 or len(one.times) < 2):
                one.run(arguments.timeout)
    for one in field:
        one.stop()
    us, finished = field[0], [one for one in field[1:] if not one.fate]
    if us.fate:
        return print(f"| {job} | {data.name} | {data.rows:,} | | {us.fate} |")
    rivals = [one for one in finished if one.tool == "SciPy"] or finished
    ratio = min(one.seconds for one in rivals) / us.seconds if rivals else None
    times = "; ".join(f"{one.tool} {one.fate or f'{one.seconds:.2f}'}" for one in field[1:])
    shown = f"{ratio:.1f}x" if ratio else "no peer finished"
    print(
        f"| {job} | {data.name} | {data.rows:,} | {us.answer[0]:,} | {us.seconds:.3f} | {us.megabytes} "
        f"| {shown} | {times} |",
        flush=True,
    )
    return ratio


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", metavar="FOLDER")
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=JOBS)
    parser.add_argument("--only", nargs="+", metavar="NAME", help="these inputs only")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--timeout", type=int, default=30, help="seconds for one run")
    parser.add_argument("--mlxtend", action="store_true", help="time mlxtend too, for reference")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        every = inputs.from_folder(arguments.data, folder) if arguments.data else inputs.generated(folder)
        chosen = [data for data in every if not arguments.only or data.name in arguments.only]
        sparse = [data for data in chosen if data.name in ("retail", "long-tailed")] or chosen[:1]
        print("| Job | Data | Rows | Rules | Seconds | Peak MB | Lead | Peers, seconds |\n" + "|---" * 8 + "|")
        for job in arguments.jobs:
            if ratios := [
                ratio for data in (sparse if job in DEEP_JOBS else chosen) if (ratio := compare(job, data, arguments))
            ]:
                print(f"| {job} | geometric mean | | | | | {statistics.geometric_mean(ratios):.1f}x | |")


if __name__ == "__main__":
    main()
