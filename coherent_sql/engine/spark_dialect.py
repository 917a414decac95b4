"""Spark SQL's spellings."""

import re
from collections.abc import Mapping
from typing import ClassVar

from coherent_sql.engine.dialect import Dialect
from coherent_sql.errors import OptionError

_BUCKETED = "(SELECT *, pmod(xxhash64({3}), 64) AS bucket FROM {0})"


class SparkDialect(Dialect):
    name = "spark"
    word_bits = 64
    types: ClassVar[Mapping[str, str]] = {
        "int": "INT",
        "bigint": "BIGINT",
        "basket": "BIGINT",
        "wide": "DECIMAL(38, 0)",
        "double": "DOUBLE",
        "boolean": "BOOLEAN",
        "text": "STRING",
        "ints": "ARRAY<INT>",
        "texts": "ARRAY<STRING>",
    }
    spellings: ClassVar[Mapping[str, str]] = {
        # Numbers and bits
        "div": "(({0}) DIV ({1}))",
        "bit": "shiftleft(1L, CAST({0} AS INT))",
        "no_bits": "0L",
        "bit_count": "bit_count({0})",
        "below": "(coalesce(try_subtract({0}, 1), 9223372036854775807L) & ~{0})",  # words are signed
        "shifted": "shiftright({0}, {1})",  # after the word "array", >> may be read as two brackets
        "xor": "({0} ^ {1})",
        "try_sum": "try_sum({0})",
        "scramble": "CAST(conv(substr(md5({0}), 1, 15), 16, 10) AS BIGINT)",
        "luck": "shiftrightunsigned(xxhash64({all}), 1)",
        # Text
        "exact_text": "(CAST({0} AS STRING) COLLATE UTF8_BINARY)",
        "trimmed": r"nullif(regexp_replace({0}, '^[\\p{{Zs}}\\t\\r\\n]+|[\\p{{Zs}}\\t\\r\\n]+\\z', ''), '')",
        # Spark has no normalising function, but ships ICU for its collations.
        "compose": "CASE WHEN {0} IS NOT NULL THEN reflect('com.ibm.icu.text.Normalizer', 'compose', {0}, FALSE) END",
        "matches": "({0} RLIKE {1})",
        "put_between": "regexp_replace({0}, {1}, concat('$1', {2}, '$2'))",
        "replace_all": "regexp_replace({0}, {1}, {2})",
        "split": "split({0}, {1})",
        # Lists, counted from 1, or back from -1
        "list": "array({all})",
        "at": "try_element_at({0}, {1})",
        "size": "size({0})",
        "most": "array_max({0})",
        "unnest": "explode({0})",
        "numbered_unnest": "posexplode({0}) AS ({1}, {2})",
        "series": "sequence({0}, {1})",
        "filter": "filter({0}, {1} -> {2})",
        "transform": "transform({0}, {1} -> {2})",
        "fold": "aggregate({0}, {1}, ({2}, {3}) -> {4})",
        "collect": "transform(array_sort(array_agg(struct({1}, {0} AS collected))), entry -> entry.collected)",
        "has_all": "size(array_except({1}, {0})) = 0",
        # Rows
        "row_id": "monotonically_increasing_id()",
        "small_id": "CAST(row_number() OVER (ORDER BY monotonically_increasing_id()) AS BIGINT)",
        # One window over all rows would run as one task, so number within buckets and add their offsets.
        "numbered": (
            "SELECT * EXCEPT (bucket, start),\n"
            "    start + row_number() OVER (PARTITION BY {2}, bucket ORDER BY {3}) - 1 AS {1}\n"
            f"FROM {_BUCKETED}\n"
            "JOIN (\n"
            "    SELECT {2}, bucket, sum(count(*)) OVER (ORDER BY {2}, bucket) - count(*) AS start\n"
            f"    FROM {_BUCKETED} GROUP BY {{2}}, bucket\n"
            ") USING ({2}, bucket)"
        ),
        "counted": (
            "SELECT * EXCEPT (bucket, start), start + row_number() OVER (PARTITION BY bucket ORDER BY {2}) - 1 AS {1}\n"
            "FROM (SELECT *, pmod(xxhash64({2}), 1024) AS bucket FROM {0})\n"
            "JOIN (\n"
            "    SELECT bucket, sum(count(*)) OVER (ORDER BY bucket) - count(*) AS start\n"
            "    FROM (SELECT pmod(xxhash64({2}), 1024) AS bucket FROM {0}) GROUP BY bucket\n"
            ") USING (bucket)"
        ),
        "fence": "",
        "whole": "",
        "fail": "CAST(raise_error({0}) AS STRING)",
        "records": "SELECT inline(from_json({0}, {1}))",
        # Statements of a standalone script. Only a stored table cuts the lineage.
        "create_work_table": "DROP TABLE IF EXISTS {0} PURGE;\nCREATE TABLE {0} USING parquet AS\n{1}",
        "drop_work_table": "DROP TABLE IF EXISTS {0} PURGE",
        "replace_table": "DROP TABLE IF EXISTS {0};\nCREATE TABLE {0} USING parquet AS\n{1}",
        "shell": "spark-sql -f FILE",
    }

    def ident(self, name: str) -> str:
        if "${" in name:
            raise OptionError(f"Spark would read the name {name!r} as a variable. Rename it.")
        return "`" + name.replace("`", "``") + "`"

    def string(self, text: str) -> str:
        # $ starts a variable, and spark-sql splits a script at semicolons and lines before it parses.
        return "'" + re.sub(r"[\\'$;\x00-\x1f]", lambda found: f"\\u{ord(found[0]):04x}", text) + "'"

    def records_type(self, fields: str) -> str:
        return self.string(f"ARRAY<STRUCT<{fields}>>")
