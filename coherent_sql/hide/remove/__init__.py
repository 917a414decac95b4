"""Hide classic rules and itemsets by removing lines."""
