"""The command line that reads a source as a call did, for a page to offer."""

import os
from collections.abc import Mapping

from coherent_sql.workspace.workspace import Workspace

FOR_SPEED = ("strategy", "memory_limit", "threads", "max_candidates", "progress")
PYTHON_ONLY = ("query", "item_names", "release_of")


def reading_words(space: Workspace) -> list[str]:
    """The source and its reading options. A page may be mailed, so it gets no URL, which may hold a password."""
    path = os.fsdecode(space.source) if isinstance(space.source, str | os.PathLike) else "-"
    words = ["SOURCE" if path.startswith("-") or "://" in path else path]
    for name, value in space.settings.options.items():
        flag = "--" + name.replace("_", "-")
        if name in FOR_SPEED + PYTHON_ONLY or value is None or isinstance(value, Mapping):
            continue
        if isinstance(value, bool):
            words += [flag] if value else ["--no-header"] * (name == "header")
        else:
            values = value if isinstance(value, list | tuple | set | frozenset) else [value]
            words += [word for one in values for word in (flag, "URL" if "://" in str(one) else str(one))]
    return words
