"""The dialects by name."""

from coherent_sql.engine.dialect import Dialect
from coherent_sql.engine.duckdb_dialect import DuckDBDialect
from coherent_sql.engine.spark_dialect import SparkDialect

DIALECTS: dict[str, type[Dialect]] = {dialect.name: dialect for dialect in [DuckDBDialect, SparkDialect]}
