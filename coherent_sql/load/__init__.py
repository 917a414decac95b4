"""Turn any source into lines of (tid, item)."""
