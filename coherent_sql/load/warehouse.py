from coherent_sql.load.long import read_in_place

__all__ = ["read_in_place"]
