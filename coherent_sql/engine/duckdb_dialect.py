"""DuckDB's spellings."""

from collections.abc import Mapping
from typing import ClassVar

from coherent_sql.engine.dialect import Dialect


class DuckDBDialect(Dialect):
    name = "duckdb"
    word_bits = 127  # a HUGEINT less its sign; bit_count would widen anything shorter
    types: ClassVar[Mapping[str, str]] = {
        "int": "INTEGER",
        "bigint": "BIGINT",
        "basket": "INTEGER",
        "wide": "HUGEINT",
        "double": "DOUBLE",
        "boolean": "BOOLEAN",
        "text": "VARCHAR",
        "ints": "INTEGER[]",
        "texts": "VARCHAR[]",
    }
    spellings: ClassVar[Mapping[str, str]] = {
        # Numbers and bits
        "div": "(({0}) // ({1}))",
        "bit": "(1::HUGEINT << ({0}))",
        "no_bits": "0::HUGEINT",
        "bit_count": "bit_count({0})::INTEGER",
        "below": "(({0} - 1) & ~{0})",  # the bits under the lowest set bit
        "shifted": "(({0}) >> ({1}))",
        "xor": "xor({0}, {1})",
        "try_sum": "TRY_CAST(sum({0}) AS BIGINT)",  # NULL if it overflows
        "scramble": "md5_number_lower({0})",  # text to a well-mixed, repeatable number
        "luck": "(hash(hash({all})) >> 1)::BIGINT",  # values to a well-mixed number of 0 or more, cheaply
        # Text
        "exact_text": '(CAST({0} AS VARCHAR) COLLATE "binary")',  # sheds ENUM labels and NOCASE
        # One-argument trim takes every Unicode space. Most text is visible ASCII at both ends, and skips it.
        "trimmed": (
            "CASE WHEN {0} BETWEEN '!' AND '~' AND {0}[-1] BETWEEN '!' AND '~' THEN {0} "
            "ELSE nullif(trim(trim(trim({0}), e' \\t\\r\\n')), '') END"
        ),
        "compose": "nfc_normalize({0})",
        "matches": "regexp_matches({0}, {1})",
        "put_between": "regexp_replace({0}, {1}, '\\1' || {2} || '\\2', 'g')",  # the two groups of every match
        "replace_all": "regexp_replace({0}, {1}, {2}, 'g')",
        "split": "regexp_split_to_array({0}, {1})",
        "json": "CAST(to_json({0}) AS VARCHAR)",
        # Lists, counted from 1, or back from -1
        "list": "[{all}]",
        "at": "{0}[{1}]",
        "size": "len({0})",
        "most": "list_max({0})",
        "unnest": "unnest({0})",
        "numbered_unnest": "unnest(range(len({0}))) AS {1}, unnest({0}) AS {2}",  # from 0
        "series": "generate_series({0}, {1})",  # needs {0} <= {1}
        "filter": "list_filter({0}, lambda {1}: {2})",
        "transform": "list_transform({0}, lambda {1}: {2})",
        "fold": "list_reduce({0}, lambda {2}, {3}: {4}, {1})",
        "collect": "array_agg({0} ORDER BY {1})",
        "has_all": "list_has_all({0}, {1})",
        # Rows
        "row_id": "row_number() OVER ()",  # unique, in no set order
        "small_id": "row_number() OVER ()",  # the same, and below 2^31
        # Column {1} counts from 0 in the order of the columns {2}, and repeatably by the unique {3} within that.
        "numbered": "SELECT *, row_number() OVER (ORDER BY {2}, {3}) - 1 AS {1} FROM {0}",
        "counted": "SELECT *, row_number() OVER () - 1 AS {1} FROM {0}",  # the same, in no set order
        "fence": "OFFSET 0",  # ends a subquery that no filter may enter
        "whole": "MATERIALIZED",  # marks a WITH query that must be run before its reader
        "fail": "error({0})",
        "records": "SELECT unnest(CAST({0}::JSON AS {1}), max_depth := 2)",
        "records_type": "STRUCT({0})[]",
        # Statements of a standalone script
        "create_work_table": "CREATE OR REPLACE TEMP TABLE {0} AS\n{1}",
        "drop_work_table": "DROP TABLE IF EXISTS temp.{0}",
        "replace_table": "CREATE OR REPLACE TABLE {0} AS\n{1}",
        "shell": "duckdb DATABASE -f FILE",
    }

    def string(self, text: str) -> str:
        quoted = super().string(text)
        return "(" + quoted.replace("\0", "' || chr(0) || '") + ")" if "\0" in text else quoted
