"""Every error the product raises on purpose. Each message names the cause and the mend."""


class CoherentSqlError(Exception):
    """The base of the family."""

    exit_code = 2


class OptionError(CoherentSqlError, ValueError):
    """An option or a policy is malformed, or does not fit with another."""


class InputError(CoherentSqlError):
    """The source is missing, damaged or ambiguous."""


class UnknownItemError(InputError):
    """A named item is not in the data."""


class OutputError(CoherentSqlError):
    """A result could not be written. Nothing partial is left behind."""


class LimitError(CoherentSqlError):
    """The search would be too large, so it was not started."""


class EngineError(CoherentSqlError):
    """The SQL engine failed, for instance on a full disk. The message names the step."""


class CannotHideError(CoherentSqlError):
    """No plan hides every secret within the policy's constraints."""

    exit_code = 1
