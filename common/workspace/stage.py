"""What a stage declares, what its work is given, and what it gives back."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from common.errors import DamageError
from common.settings.schema import Settings
from common.storage.checksums import checksum, file_checksum, fingerprint
from common.tables.schema import Schema
from common.workspace.results import Pointer, Result
from common.workspace.schemas import SOURCES

Outputs = dict[Schema | str, Any]  # A table for each schema, a mapping for JSON, and otherwise bytes.


class Job(NamedTuple):
    """The Kubernetes Job that runs a stage. Neighbouring stages may share one."""

    name: str
    command: str  # It runs all of the Job's stages.
    purpose: str


class Part(NamedTuple):
    """One pod's share of the work."""

    number: int
    of: int


WHOLE = Part(0, 1)


@dataclass(frozen=True)
class Outcome:
    outputs: Outputs
    counts: Mapping[str, Any]
    # A row for each file that the work had to read, with its `problem` if it could not. One of access is tried again.
    problems: pd.DataFrame | None = None
    remark: str = ""  # On this run alone, such as how much it read.


@dataclass(frozen=True, eq=False)
class Stage:
    name: str
    version: int  # Raise it when equal inputs and settings would give another output.
    settings: tuple[str, ...]  # Sections and dotted names.
    inputs: tuple["Stage", ...]
    outputs: tuple[Schema | str, ...]
    work: Callable[["Task"], Outcome | None]  # None where another pod or rank is the one to finish.
    summary: Callable[[Result], Iterable[str]]
    status: Callable[[Result], str]
    job: Job
    # All else that it reads outside the workspace, looked at on every run: a table with `name` and `state`.
    survey: Callable[["Task"], pd.DataFrame] = lambda task: SOURCES.from_rows()
    by_content: tuple[str, ...] = ()  # Settings that list files, whose contents count and not their names.
    verify: Callable[[Result], None] = lambda result: None  # Raises DamageError for what it keeps beside its outputs.
    folder: Callable[["Task"], str] = lambda task: ""  # Between the stage's folder and the result's.
    estimate: Callable[["Task"], Iterable[str]] | None = None  # Where `run --dry-run` stops, what it says instead.
    permanent: tuple[Schema | str, ...] = ()  # The outputs that `clean` never removes.

    @property
    def is_permanent(self) -> bool:
        """As a model or an evaluation is, which `clean` keeps with all that it was made from."""
        return self.permanent == self.outputs

    @cached_property
    def all_settings(self) -> tuple[str, ...]:
        """Its own, and those of the stages before it."""
        return tuple(dict.fromkeys([*(name for each in self.inputs for name in each.all_settings), *self.settings]))


def file_name(output: Schema | str) -> str:
    return output if isinstance(output, str) else output.file


@dataclass(frozen=True, eq=False)
class Task:
    """A stage with its settings and inputs.

    A setting at its default is in no fingerprint, so a new one orphans nothing. An input counts by its files'
    checksums, so one that came out the same causes no work. Each hash builds on the one before:

    lineage       its settings, and those of all earlier stages
    basis         that, the stage's version, and its inputs' `outputs`
    fingerprint   that, and the state of its sources: the name of the result
    outputs       in the record: the lineage and the files' checksums, so that a setting reaches every later stage
    """

    stage: Stage
    settings: Settings
    inputs: Mapping[Stage, Result]
    part: Part = WHOLE

    @cached_property
    def lineage(self) -> str:
        own = self.settings.named(self.stage.settings, exclude_defaults=True)
        for name, urls in self._named_files.items():
            section, key = name.split(".")
            own[section][key] = len(urls)
        return fingerprint(own, [each.record["lineage"] for each in self.inputs.values()])

    @cached_property
    def basis(self) -> str:
        outputs = [each.record["outputs"] for each in self.inputs.values()]
        return fingerprint(self.stage.name, self.stage.version, self.lineage, outputs)

    @cached_property
    def survey(self) -> pd.DataFrame:
        return self.stage.survey(self)

    @cached_property
    def sources(self) -> pd.DataFrame:
        """Its survey, and the files that its settings name."""
        named = [(f"{name} {at}", url) for name, urls in self._named_files.items() for at, url in enumerate(urls)]
        contents = SOURCES.from_rows((name, file_checksum(url)) for name, url in named).dropna()
        return pd.concat([SOURCES.select(self.survey), contents]).sort_values("name", ignore_index=True)

    @cached_property
    def _named_files(self) -> dict[str, list[str]]:
        named = self.settings.named(self.stage.by_content, exclude_defaults=True)
        return {name: [urls] if isinstance(urls, str) else urls for name, urls in named.items()}

    @cached_property
    def result(self) -> Result:
        """Where the result is, or will be."""
        states = checksum(*(repr(self.sources[column].tolist()).encode() for column in SOURCES.columns))
        name = "/".join(filter(None, [self.stage.folder(self), fingerprint(self.basis, states)]))
        return Result(self.settings.out, self.stage.name, name)

    @property
    def pointer(self) -> Pointer:
        key = fingerprint(self.settings.named(self.stage.all_settings, exclude_defaults=True))
        return Pointer(self.settings.out, self.stage.name, key)

    @cached_property
    def previous(self) -> Result | None:
        """A whole earlier result of this version to take work over from, for these settings if there is one."""
        for pointer in (self.pointer, Pointer(self.settings.out, self.stage.name)):
            with suppress(DamageError):
                if (result := pointer.get()) and result.record["version"] == self.stage.version:
                    result.verify()
                    return result
        return None
