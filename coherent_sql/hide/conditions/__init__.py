"""What must hold. Each file is one test of a rule, and the recount that finds the rules it exposes."""
