"""Hide coherent rules by inserting baskets."""
