"""Race each search against other miners, from one Parquet file to the complete result.

python benchmarks/speed.py                      on seeded generated data of about a million lines
python benchmarks/speed.py --data FOLDER        on the public sets, or your own files
python benchmarks/speed.py --millions 10 100    on generated data of that many million lines
"""

import argparse
import tempfile
from functools import partial

import inputs
import jobs
from contest import contest, fastest

MINERS = ["rusket eclat", "rusket fpgrowth", "pyfim"]
PEERS = {"mine": [*MINERS, "fastapriori"], "pairs": ["SciPy"], "classic": MINERS}


def race(job, data, repeats, timeout):
    if job == "classic":
        ours = partial(jobs.ours, data, "classic_rules", min_count=data.min_count, min_confidence=data.confidence)
        theirs = partial(jobs.peer, data, max_size=None)
    else:
        size = 2 if job == "pairs" else 3
        ours, theirs = partial(jobs.ours, data, "mine", max_size=size), partial(jobs.peer, data, max_size=size)
    entries = {"coherent-sql": ours} | {name: partial(theirs, name) for name in PEERS[job]}
    us, *others = contest(entries, repeats, timeout)
    best = fastest(others)
    lead = f"{best.seconds / us.seconds:.1f}x" if best and not us.fate else ""
    print(f"| {job} | {data.name} | {data.rows:,} | {us} | {'; '.join(map(str, others))} | {lead} |", flush=True)


def sources(options, folder):
    if options.millions:
        return (inputs.large("plain", millions, folder) for millions in options.millions)
    return inputs.from_folder(options.data, folder) if options.data else inputs.generated(folder)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", metavar="FOLDER")
    parser.add_argument("--millions", type=int, nargs="+")
    parser.add_argument("--jobs", nargs="+", choices=PEERS, default=list(PEERS))
    parser.add_argument("--only", nargs="+", metavar="NAME", help="these inputs only")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--timeout", type=int, help="seconds for one run: 10, plus 2 for each million lines")
    options = parser.parse_args()
    print("| Job | Data | Lines | Ours | Peers | Our lead over the fastest |\n" + "|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for data in sources(options, folder):
            if not options.only or data.name in options.only:
                for job in options.jobs:
                    race(job, data, options.repeats, options.timeout or 10 + data.rows // 500_000)


if __name__ == "__main__":
    main()
