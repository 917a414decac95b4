"""Items, itemsets, rules and thresholds as people type them."""

import csv
import re
import shlex
import unicodedata
from collections.abc import Collection, Iterable, Sequence, Sized
from fractions import Fraction
from numbers import Real
from typing import NamedTuple

from coherent_sql.errors import OptionError

Names = tuple[str, ...]
Number = Fraction | float | int | str
ItemsetLike = str | int | Iterable[str | int]
RuleLike = str | tuple[ItemsetLike, ItemsetLike]

LONGEST_SPLIT = 12  # items in a secret or an explained itemset: its splits double with each

# A spreadsheet would run text that starts like this. Leading quotes count, so that escaping reverses.
FORMULA = "'*([=@]|[+-][0-9.]*[^0-9.])"
# It would also run a full-width sign, or a sign after a character at which it may start a new cell. Such text gets a
# quote at each cell start, and a closing blank. No item ends in a blank, so the blank says that the quotes were added.
_WIDE_SIGNS = "\uff0d\uff1d\uff20\uff0b"
SIGN = f"[-=@+{_WIDE_SIGNS}]"
CELL_START = r'(?:^|[;\t\r\n])[ "]*'
HIDDEN_FORMULA = rf"""^'*[{_WIDE_SIGNS}]|(?:^[ "]|[;\t\r\n])[ "]*'*{SIGN}|^'*{SIGN}.* $"""

# Quoted fields are matched too, so that an arrow inside one is passed over.
_ARROW = re.compile(r'(?:^|(?<=[,⇒⇔])|(?<==>))\s*(?:not )?"(?:[^"]|"")*"|(?P<arrow><?=>|[⇒⇔])')
_NEEDS_QUOTES = re.compile(r'[,"\r\n⇒⇔]|=>|<$|^not ')


class Split(NamedTuple):
    antecedent: Names
    consequent: Names

    @property
    def items(self) -> Names:
        return self.antecedent + self.consequent


def item(name: object) -> str:
    """Trimmed and composed, as the data's items are."""
    if not isinstance(name, str | Real):
        raise OptionError(f"An item is a name or a number, not {name!r}.")
    whole = isinstance(name, float) and name.is_integer()
    cleaned = unicodedata.normalize("NFC", str(f"{name:.0f}" if whole else name).strip())
    if not cleaned:
        raise OptionError("An item's name is blank.")
    return cleaned


def itemset(value: ItemsetLike) -> Names:
    """From one CSV record, one number, or a collection of names."""
    if isinstance(value, str):
        try:
            records = list(csv.reader([value], skipinitialspace=True))
        except csv.Error as error:
            raise OptionError(f"Cannot read the itemset {value!r}: {error}. Write it as one CSV record.") from error
        value = [name for record in records for name in record if name.strip()]
    names = tuple(dict.fromkeys(map(item, value if isinstance(value, Iterable) else [value])))
    if not names:
        raise OptionError("An itemset, or a side of a rule, is empty.")
    return names


def rule(value: RuleLike) -> Split:
    """From 'A,B => C', or from a pair of itemsets."""
    sides: Sequence[ItemsetLike] = _sides(value) if isinstance(value, str) else value
    if not isinstance(sides, Sized) or len(sides) != 2:
        raise OptionError(f"Write a rule as 'A,B => C', with \"quotes\" round a name that holds =>, not {value!r}.")
    split = Split(itemset(sides[0]), itemset(sides[1]))
    if shared := set(split.antecedent) & set(split.consequent):
        raise OptionError(f"The rule {value!r} has {min(shared)!r} on both sides.")
    return split


def signed_rule(text: str) -> tuple[Split, bool]:
    """A rule as it is printed, and whether it is negative: 'A <=> not B'."""
    sides = _sides(text)
    if len(sides) == 2 and sides[1].startswith("not "):
        return rule((sides[0], sides[1].removeprefix("not "))), True
    return rule(text), False


def is_rule(value: RuleLike | ItemsetLike) -> bool:
    if isinstance(value, str):
        return len(_sides(value)) > 1
    return isinstance(value, Iterable) and not all(isinstance(part, str | Real) for part in value)


def fraction(value: Number, option: str) -> Fraction:
    """The exact fraction that was typed: 0.07 is 7/100, and so is 7%."""
    text = str(value).strip()
    try:
        exact = Fraction(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except (ValueError, ZeroDivisionError):
        exact = Fraction(-1)
    if not 0 <= exact <= 1 or exact.denominator > 10**24:
        raise OptionError(f"{option} takes a fraction from 0 to 1, such as 0.05 or 5%, not {text!r}.")
    return exact


def show_itemset(names: Iterable[str]) -> str:
    """Text that `itemset` and `rule` read back."""
    quoted = ('"' + name.replace('"', '""') + '"' if _NEEDS_QUOTES.search(name) else name for name in names)
    return ",".join(quoted)


def show_rule(antecedent: Iterable[str], consequent: Iterable[str], arrow: str = "=>") -> str:
    return f"{show_itemset(antecedent)} {arrow} {show_itemset(consequent)}"


def comma_hint(unknown: Collection[str], known: Collection[str]) -> str:
    """What to add to an error, if unknown names are pieces of an item that was typed without its quotes."""
    names = {*unknown, *known}
    for name in known:
        pieces = {piece.strip() for piece in name.split(",")} - {""}
        if "," in name and pieces <= names and not pieces.isdisjoint(unknown):
            return f"\nPut double quotes round an item that holds a comma: {shlex.quote(show_itemset([name]))}."
    return ""


def unescaped(cell: str) -> str:
    """The text that a cell of a CSV file stands for. The macro `unescape_formula` is the same in SQL."""
    if cell.endswith(" ") and re.search(f"{CELL_START}'+{SIGN}", cell):
        return re.sub(f"({CELL_START})'('*{SIGN})", r"\1\2", cell[:-1])
    return cell[1:] if re.match(f"'{FORMULA}", cell) else cell


def _sides(text: str) -> list[str]:
    cuts = [0, *(end for found in _ARROW.finditer(text) if found["arrow"] for end in found.span()), len(text)]
    return [text[start:end].strip() for start, end in zip(cuts[::2], cuts[1::2], strict=True)]
