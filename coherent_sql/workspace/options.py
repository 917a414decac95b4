"""The options that say where baskets are and how to read them."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypedDict, Unpack, get_args

from coherent_sql import syntax
from coherent_sql.counting.encode import MAX_CANDIDATES, Spelling, Strategy, Tuning
from coherent_sql.engine.runner import Progress
from coherent_sql.errors import OptionError
from coherent_sql.load.options import Decimal, Layout, ReadOptions

Engine = Literal["duckdb", "spark"]
Lookup = object
"""As on the command line; or a frame, a pair (frame, column), a pandas Series or a dict."""


class TableOptions(TypedDict, total=False):
    """What a long table needs. A generated script takes only these."""

    table: str | None
    tid: str | Iterable[str] | None
    item_column: str | None
    where: str | Iterable[str] | None
    decimal: Decimal | None
    names: Lookup
    roll_up: Lookup
    catalogue: Lookup
    ignore_case: bool
    exclude: str | int | Iterable[str | int] | None
    strategy: Strategy


class SourceOptions(TableOptions, total=False):
    query: str | None
    layout: Layout | None
    ignore: str | Iterable[str] | None
    encoding: str | None
    delimiter: str | None
    header: bool | None
    separator: str | None
    strip: str | None
    fill_down: bool | None
    item_names: Iterable[str | int] | None
    sheet: str | None
    release_of: str | os.PathLike[str] | None
    memory_limit: str | None
    threads: int | None
    max_candidates: int
    progress: Progress | None
    engine: Engine | None
    master: str | None


@dataclass(frozen=True)
class Settings:
    """The options, checked and sorted by the layer that uses them."""

    read: ReadOptions
    spelling: Spelling
    tuning: Tuning
    options: SourceOptions


def settings(**options: Unpack[SourceOptions]) -> Settings:
    if unknown := options.keys() - SourceOptions.__annotations__.keys():
        raise OptionError(f"{min(unknown)!r} is unknown. The options are {', '.join(SourceOptions.__annotations__)}.")
    for key, kind in [("layout", Layout), ("strategy", Strategy), ("engine", Engine), ("decimal", Decimal)]:
        if options.get(key) not in (None, *get_args(kind)):
            raise OptionError(f"--{key} takes one of {', '.join(map(repr, get_args(kind)))}, not {options.get(key)!r}.")
    original = options.get("release_of")
    frames: dict[str, object] = {}
    read = ReadOptions(
        table=options.get("table"),
        query=options.get("query"),
        tid=_several(options.get("tid")),
        item_column=options.get("item_column"),
        layout=options.get("layout"),
        ignore=_several(options.get("ignore")),
        where=_all_of(_several(options.get("where"))),
        decimal=options.get("decimal"),
        encoding=options.get("encoding"),
        delimiter=options.get("delimiter"),
        header=options.get("header"),
        separator=options.get("separator"),
        strip=options.get("strip"),
        fill_down=options.get("fill_down"),
        item_names=_several(options.get("item_names")),
        sheet=options.get("sheet"),
        names=_lookup("names", options.get("names"), frames),
        roll_up=_lookup("roll_up", options.get("roll_up"), frames),
        catalogue=_lookup("catalogue", options.get("catalogue"), frames),
        frames=frames,
        release_of=os.fsdecode(original) if original else None,
    )
    spelling = Spelling(options.get("ignore_case", False), tuple(map(syntax.item, _several(options.get("exclude")))))
    tuning = Tuning(options.get("strategy", "auto"), options.get("max_candidates", MAX_CANDIDATES))
    return Settings(read, spelling, tuning, options)


def _lookup(option: str, given: Any, frames: dict[str, object]) -> str | None:
    """The lookup as the command line would give it. One in memory goes into `frames`, under a name for messages."""
    if given is None or isinstance(given, str | os.PathLike):
        return os.fsdecode(given) if given else None
    place, (frame, column) = f"the {option} lookup", given if isinstance(given, tuple) and given[1:] else (given, "")
    if isinstance(frame, Mapping):
        frame = {syntax.item(item): None if value is None else str(value) for item, value in frame.items()}
        if not frame:
            return None
    frames[place] = frame
    return place if option == "catalogue" else f"{place}:{column}"


def _all_of(conditions: tuple[str, ...]) -> str | None:
    """Each is bracketed, and may end in a comment."""
    if len(conditions) < 2:
        return next(iter(conditions), None)
    return " AND ".join("(" + text.rstrip("; \n") + "\n" * ("--" in text) + ")" for text in conditions)


def _several(value: str | int | Iterable[str | int] | None) -> tuple[str, ...]:
    """As text: an item, or a column of a frame, may be given as a number."""
    if value is None:
        return ()
    return tuple(map(str, value)) if isinstance(value, Iterable) and not isinstance(value, str) else (str(value),)
