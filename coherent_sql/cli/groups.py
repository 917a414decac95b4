"""Let commands share options: a parameter typed as a `Group` stands for all of that group's options."""

import inspect
from collections.abc import Callable
from typing import Any


class Group:
    """Subclasses declare options as annotated attributes with defaults."""

    def __init__(self, **values: Any) -> None:
        vars(self).update(values)

    def given(self, *but: str) -> dict[str, Any]:
        """The options that have a value, as keyword arguments for the API."""
        return {name: value for name, value in vars(self).items() if value is not None and name not in but}

    @classmethod
    def parameters(cls) -> list[inspect.Parameter]:
        return [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=getattr(cls, name), annotation=annotation)
            for base in reversed(cls.__mro__)
            for name, annotation in inspect.get_annotations(base).items()
        ]


def expanded(command: Callable[..., int | None]) -> Callable[..., int | None]:
    """The command with one flat signature, which is what Typer reads."""
    flat: dict[str, list[inspect.Parameter]] = {}
    groups: dict[str, type[Group]] = {}
    for name, parameter in inspect.signature(command).parameters.items():
        if inspect.isclass(parameter.annotation) and issubclass(parameter.annotation, Group):
            groups[name] = parameter.annotation
        flat[name] = groups[name].parameters() if name in groups else [parameter.replace(kind=parameter.KEYWORD_ONLY)]

    def call(**values: Any) -> int | None:
        grouped = {name: group(**{p.name: values.pop(p.name) for p in flat[name]}) for name, group in groups.items()}
        return command(**values, **grouped)

    parameters = [parameter for several in flat.values() for parameter in several]
    call.__doc__ = command.__doc__
    call.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    call.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return call
