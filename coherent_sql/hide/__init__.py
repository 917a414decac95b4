"""Hiders plan changes; applying, releasing and scripting a plan are shared."""
