"""Hide classic rules and itemsets by editing baskets."""
