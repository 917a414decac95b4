"""A nightly job: receipts in, a rules table out, the policy applied, and a verified release out.

python examples/nightly_etl.py RECEIPTS.csv WAREHOUSE.duckdb OUTBOX
"""

import logging
import sys
from pathlib import Path

import duckdb

from coherent_sql import CoherentSqlError, open_baskets

POLICY = Path(__file__).with_name("policy.toml")


def nightly(receipts: str, warehouse: str, outbox: Path) -> None:
    with duckdb.connect(warehouse) as connection:
        connection.begin()  # the new receipts and the rules are committed together, or not at all
        connection.execute("CREATE TABLE IF NOT EXISTS transactions (tid VARCHAR, item VARCHAR)")
        connection.execute("INSERT INTO transactions FROM read_csv(?, all_varchar = true)", [receipts])

        baskets = open_baskets(connection)
        baskets.mine().to_table("coherent_rules", replace=True)

        plan = baskets.hide(POLICY)
        outbox.mkdir(exist_ok=True)
        plan.write(outbox / "release.parquet", force=True)  # read back and verified before it gets this name
        plan.write_report(Path(warehouse).with_name("audit.json"), force=True)  # private: not in the outbox
        connection.commit()


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    try:
        nightly(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
    except CoherentSqlError as error:
        logging.error("%s", error)
        sys.exit(error.exit_code)
