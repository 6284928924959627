"""Values against their schema, through a pydantic model built from it."""

import datetime
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    StrictStr,
    ValidationError,
    create_model,
)

from engine.wiki.schema import FieldSpec


@dataclass(frozen=True, slots=True)
class Misfit:
    rule: Literal["missing-field", "bad-enum", "bad-range", "bad-type"]
    field: str
    message: str


def _day(text: str) -> str:
    if not re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        raise ValueError("not a day")
    return datetime.date.fromisoformat(text).isoformat()


_TYPES: dict[str, tuple[Any, str]] = {
    "str": (StrictStr, "text"),
    "int": (int, "a whole number"),
    "float": (float, "a number"),
    "bool": (bool, "true or false"),
    "date": (Annotated[StrictStr, AfterValidator(_day)], "a date, YYYY-MM-DD"),
    "link": (StrictStr, "one slug"),
    "object": (dict[str, Any], "`key: value` lines"),
    "list_str": (list[StrictStr], "a list of texts"),
    "list_link": (list[StrictStr], "a list of slugs"),
    "list_int": (list[int], "a list of whole numbers"),
    "list_object": (list[dict[str, Any]], "a list of objects"),
}


def is_unset(value: object) -> bool:
    return value is None or value == ""


class Validator:
    def __init__(self, specs: Mapping[str, FieldSpec]) -> None:
        self.specs = specs
        self.model = _model(specs)

    def misfits(self, values: Mapping[str, Any]) -> Iterator[Misfit]:
        try:
            self.model.model_validate(values)
        except ValidationError as error:
            found = (
                self._misfit(detail["loc"], detail["type"], values) for detail in error.errors()
            )
            yield from dict.fromkeys(found)
        for name, spec in self.specs.items():
            when = spec.required_when
            if when and not values.get(name) and all(values.get(k) == v for k, v in when.items()):
                condition = " and ".join(f"{key} is {value}" for key, value in when.items())
                yield Misfit("missing-field", name, f"'{name}' is required when {condition}")

    def _misfit(self, place: tuple[int | str, ...], kind: str, values: Any) -> Misfit:
        specs, path = self.specs, []
        for part in place:
            if isinstance(part, int) and specs:
                values = values[part]
                continue
            if part not in specs:
                break
            path.append(str(part))
            spec = specs[str(part)]
            specs, values = spec.fields or spec.item, values.get(part)
        name, top = ".".join(path), path[0]
        if kind == "missing":
            return Misfit("missing-field", top, f"the required field '{name}' is missing")
        found = f"'{name}' is {str(values)[:60]!r}, but must be"
        if spec.type == "enum":
            return Misfit("bad-enum", top, f"{found} one of {', '.join(spec.values)}")
        wanted = _TYPES.get(spec.type, (Any, "a number"))[1]
        if spec.range:
            low, high = spec.range
            return Misfit("bad-range", top, f"{found} {wanted} from {low:g} to {high:g}")
        return Misfit("bad-type", top, f"{found} {wanted}")


def _model(specs: Mapping[str, FieldSpec]) -> type[BaseModel]:
    # Aliases, because a user's field may be called `copy`, `_x` or `model_config`.
    fields: dict[str, Any] = {
        f"field_{number}": (_annotation(spec), Field(... if spec.required else None, alias=name))
        for number, (name, spec) in enumerate(specs.items())
    }
    return create_model("Fields", **fields)


def _annotation(spec: FieldSpec) -> Any:
    kind: Any = _TYPES.get(spec.type, (Any,))[0]
    if spec.type == "enum" and spec.values:
        kind = Literal[tuple(spec.values)]
    elif spec.type == "object" and spec.fields:
        kind = _model(spec.fields)
    elif spec.type == "list_object" and spec.item:
        kind = list[_model(spec.item)]  # type: ignore[misc]
    elif spec.range and spec.type in ("int", "float"):
        kind = Annotated[kind, Field(ge=spec.range[0], le=spec.range[1])]
    return Annotated[kind | None, BeforeValidator(lambda value: None if is_unset(value) else value)]
