"""All chance comes from the seed."""

import hashlib


def salt(*parts: object) -> int:
    """A number for SQL to mix in, another for each purpose."""
    return int(hashlib.sha256(repr(parts).encode()).hexdigest()[:15], 16)
