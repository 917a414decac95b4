"""The SQL that does the work, in folders that mirror the package."""
