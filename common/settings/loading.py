"""From a preset, a YAML file and the command line, each overriding the one before, to validated settings."""

import difflib
from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from typing import Any, get_args

import yaml
from pydantic import ValidationError
from pydantic.fields import FieldInfo

from common.errors import InputError
from common.settings.presets import PRESETS
from common.settings.schema import Settings
from common.settings.section import Section

Layer = Mapping[str, Any]


def build_settings(*layers: Layer) -> Settings:
    values: dict[str, Any] = reduce(merged, layers, {})
    if preset := values.get("preset"):
        if str(preset) not in PRESETS:
            raise InputError(f"There is no preset {preset}. {suggestion(str(preset), PRESETS)}")
        values = merged(PRESETS[preset], values)
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        raise InputError(explain(error)) from None


def changed(settings: Settings, changes: Layer) -> Settings:
    return build_settings(settings.model_dump(), changes)


def merged(base: Layer, changes: Layer, section: type[Section] | None = Settings) -> dict[str, Any]:
    """Merges nested mappings. Dots stand for nesting, except among a user's own keys, such as label words."""
    result = dict(base)
    for name, value in changes.items():
        key, dot, rest = str(name).partition(".") if section else (str(name), "", "")
        if dot:
            value = {rest: value}
        inner = _section(section.model_fields.get(key)) if section else None
        if isinstance(value, Mapping):
            value = merged(result[key] if isinstance(result.get(key), Mapping) else {}, value, inner)
        if value is not None or not inner:  # An empty section changes nothing.
            result[key] = value
    return result


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        # PyYAML would keep the last of two `train:` sections and silently lose the first.
        keys = [str(key.value) for key, _ in node.value]
        for key, _ in node.value:
            if key.tag.endswith((":bool", ":null", ":int", ":float")):  # The label word `yes` is not True.
                key.tag = "tag:yaml.org,2002:str"
        if repeated := {key for key in keys if keys.count(key) > 1}:
            raise yaml.MarkedYAMLError(problem=f"{min(repeated)} is given twice", problem_mark=node.start_mark)
        return super().construct_mapping(node, deep)


def parse_yaml(text: str, source: str) -> dict[str, Any]:
    try:
        values = yaml.load(text, _Loader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        raise InputError(f"{source} is not valid YAML{where}: {getattr(error, 'problem', error)}.") from None
    if not isinstance(values, dict | None):
        raise InputError(f"{source} must hold settings as `name: value` lines.")
    return values or {}


def parse_assignment(assignment: str) -> dict[str, Any]:
    name, equals, text = assignment.partition("=")
    if not equals:
        raise InputError(f"--set takes name=value, as in --set train.epochs=10, not {assignment}.")
    name, text = name.strip(), text.strip()
    # A pattern such as {subject}/*.edf or an address is text, though YAML would try to parse it.
    if (field := dict(setting_fields()).get(name)) and field.annotation in (str, str | None) and text != "null":
        return {name: text}
    return parse_yaml(f"{name}: {text}", f"--set {assignment}")


def setting_fields(section: type[Section] = Settings, prefix: str = "") -> Iterator[tuple[str, FieldInfo]]:
    for name, field in section.model_fields.items():
        if inner := _section(field):
            yield from setting_fields(inner, f"{prefix}{name}.")
        else:
            yield prefix + name, field


def _section(field: FieldInfo | None) -> type[Section] | None:
    kinds = (field.annotation, *get_args(field.annotation)) if field else ()
    return next((kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Section)), None)


def suggestion(word: str, known: Iterable[str]) -> str:
    names = list(known)
    same_ending = [name for name in names if name.rpartition(".")[2] == word.rpartition(".")[2]]
    if close := same_ending or difflib.get_close_matches(word.lower(), names, n=1, cutoff=0.5):
        return f"Did you mean {' or '.join(close)}?"
    return f"Choose from {', '.join(dict.fromkeys(name.partition('.')[0] for name in names))}."


def explain(error: ValidationError) -> str:
    first = error.errors()[0]
    name, value = ".".join(map(str, first["loc"])), first["input"]
    if first["type"] == "extra_forbidden":
        while isinstance(value, dict) and value:
            key, value = next(iter(value.items()))
            name += f".{key}"
        return f"There is no setting {name}. {suggestion(name, dict(setting_fields()))}"
    known = next((setting for setting, _ in setting_fields() if name.startswith(f"{setting}.")), name)
    causes = [each["msg"].removeprefix("Value error, ") for each in error.errors() if each["input"] == value]
    given = "" if isinstance(value, dict) else f"={value}"
    return f"The setting {known}{given} is wrong: {', or '.join(dict.fromkeys(causes))}."
