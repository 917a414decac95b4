"""Moved to hide/insert."""

from coherent_sql.hide.insert import optimal, paper

__all__ = ["optimal", "paper"]
