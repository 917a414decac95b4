from coherent_sql.engine.arrow import transfer

__all__ = ["transfer"]
