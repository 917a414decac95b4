"""Recount a release, and measure what hiding cost."""
