"""The SCD in Python. Its twin in SQL is the macro `scd` in macros.sql."""


def scd(both: int, x_only: int, y_only: int, neither: int) -> int:
    """The fewest inserted baskets that break X <=> Y, from its four cells. The rule is coherent when this is over 0."""
    # min(both, neither) - max(x_only, y_only), without the two calls: hiding's inner loops come through here.
    return (both if both < neither else neither) - (x_only if x_only > y_only else y_only)
