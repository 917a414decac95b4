"""From rules to a decision: their money, their families, their counts elsewhere, and recommendations."""
