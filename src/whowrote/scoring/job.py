"""What one run of `score` reads and writes."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from whowrote.errors import InputError, UsageError
from whowrote.tables.files import KNOWN, output_format, read_table, table_format, table_stem
from whowrote.tables.finding import expand, tables_in
from whowrote.tables.rows import Rows
from whowrote.tables.streams import check_encoding

_JOURNAL = ".whowrote"
_SUBMISSIONS = {"alta": ("json",), "semeval": ("jsonl", "json")}


@dataclass(frozen=True)
class Settings:
    """The choices, beside the model, that decide what the output holds."""

    text_column: str | None = None
    encoding: str | None = None
    format: str | None = None  # of the shards in an output folder
    submission: str | None = None

    def __post_init__(self) -> None:
        check_encoding(self.encoding)

    def read(self, shard: Path) -> Iterator[Rows]:
        return read_table(shard, self.text_column, self.encoding)


@dataclass(frozen=True, eq=False)
class Output:
    """One file to write, and the shards whose rows it holds."""

    target: Path
    shards: tuple[Path, ...]


@dataclass(frozen=True)
class Job:
    """One output for all shards or, if `sharded`, a folder with one for each."""

    outputs: list[Output]
    sharded: bool
    journal: Path
    settings: Settings

    @property
    def shards(self) -> list[Path]:
        return [shard for output in self.outputs for shard in output.shards]


def plan(inputs: Iterable[str | Path], output: str | Path, settings: Settings) -> Job:
    """Find the shards and name their outputs, or say why the run would do harm."""
    target = Path(output).resolve()
    sharded = target.is_dir() or not Path(output).suffix or str(output).endswith(("/", os.sep))
    found = dict(_shards(expand(inputs), target))
    if sharded:
        if target.is_file():
            raise UsageError(f"{output} is a file. Name a folder, or a file ending in {KNOWN}.")
        root = Path(os.path.commonpath(list(found.values())))
        outputs = [
            Output(_renamed(target / shard.relative_to(root), settings.format), (shard,))
            for shard in found
        ]
        journal = target / _JOURNAL
    else:
        output_format(target)
        if settings.format:
            raise UsageError("--format is for an output folder; a file's name gives its format.")
        outputs = [Output(target, tuple(found))]
        journal = target.with_name(f".{target.name}{_JOURNAL}")
        if not settings.submission and _is_alta_answer(outputs[0], settings):
            settings = replace(settings, submission="alta")
    job = Job(outputs, sharded, journal, settings)
    _check(job)
    return job


def _shards(paths: Sequence[Path], target: Path) -> Iterator[tuple[Path, Path]]:
    """Yield each shard with the folder from which its output's name is taken."""
    for given in paths:
        path = Path(os.path.abspath(given))  # noqa: PTH100 (a link keeps its own name)
        if not path.is_dir():
            yield path, path.parent
            continue
        shards = tables_in(path)
        if path.resolve() in target.parents and (target / _JOURNAL).is_dir():
            shards = [shard for shard in shards if target not in shard.resolve().parents]
        if not shards:
            raise InputError(
                f"{given} holds no table ({KNOWN}). For documents, use `whowrote check`."
            )
        yield from ((shard, path) for shard in shards)


def _renamed(target: Path, format: str | None) -> Path:
    if not format:
        return target
    if table_format(Path(f"shard.{format}")) is None or "/" in format:
        raise UsageError(f"--format {format!r} is unknown. Use {KNOWN}.")
    return target.with_name(f"{table_stem(target)}.{format.lstrip('.')}")


def _is_alta_answer(output: Output, settings: Settings) -> bool:
    if table_format(output.target) != "json":
        return False
    try:
        names = next(settings.read(output.shards[0])).names
    except InputError:
        return False  # the run itself reports this
    return "sent" in names or ("sent_and_label" in names and output.target.stem == "answer")


def _identity(path: Path) -> object:
    """Two names of one file, links included, have the same identity."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _check(job: Job) -> None:
    inputs = {_identity(shard) for shard in job.shards} - {None}
    submission = job.settings.submission
    if submission and submission not in _SUBMISSIONS:
        raise UsageError(f"--submission {submission!r} is unknown. Use alta or semeval.")
    taken: dict[Path, Output] = {}
    for output in job.outputs:
        if _identity(output.target) in inputs:
            raise UsageError(f"{output.target} is an input, and is never overwritten. Change -o.")
        if (other := taken.setdefault(output.target, output)) is not output:
            raise UsageError(
                f"{other.shards[0]} and {output.shards[0]} would both be written to "
                f"{output.target}. Score them into separate folders."
            )
        if submission and table_format(output.target) not in _SUBMISSIONS[submission]:
            wanted = _SUBMISSIONS[submission][0]
            raise UsageError(f"A submission to {submission} is a .{wanted} file. Change -o.")
