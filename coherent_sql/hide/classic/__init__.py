"""Moved to hide/remove."""

from coherent_sql.hide.remove import optimal, paper

__all__ = ["optimal", "paper"]
