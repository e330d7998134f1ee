"""What a run has finished, kept on disk so that the next run does only the rest.

A shard's folder holds the scores of each judged chunk until its output is in place. A file that
a kill cut short is not valid JSON, and so counts as missing.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Collection
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from whowrote.atomic import replacing
from whowrote.errors import UsageError
from whowrote.scoring.job import Job, Output
from whowrote.tables.rows import Rows

# Raise this when the added columns or the files below change.
_VERSION = 1


@dataclass(frozen=True)
class Journal:
    job: Job

    def begin(self, judge: dict[str, Any], restart: bool) -> None:
        """Start a run, or resume one with the same model, settings and inputs."""
        settings = {"version": _VERSION, **judge, **asdict(self.job.settings)}
        inputs = {str(shard): _fingerprint(shard) for shard in self.job.shards}
        earlier = None if restart else _load(self._manifest)
        if earlier and any(self.job.journal.glob("*/*.state")):
            changed = [name for name in settings if settings[name] != earlier["settings"].get(name)]
            known = earlier["inputs"]
            changed += [
                name
                for name in sorted((inputs.keys() | known.keys()) - {*earlier["failed"]})
                if inputs.get(name) != known.get(name)
            ]
            if changed:
                raise UsageError(
                    f"Cannot resume the earlier run into this output: {changed[0]} has changed"
                    f"{f', and {len(changed) - 1:,} more' if changed[1:] else ''}. "
                    "Undo that, choose another output, or give --restart."
                )
        else:
            _remove(self.job.journal)
        self._describe({"settings": settings, "inputs": inputs, "failed": []})

    def end(self, failed: Collection[Path]) -> None:
        """Keep only what a later run can use. A failed shard may be repaired or removed."""
        if not self.job.sharded:
            _remove(self.job.journal)
            return
        for shard in failed:
            _remove(self._folder(shard))
        self._describe(_load(self._manifest) | {"failed": list(map(str, failed))})

    def scores(self, shard: Path, rows: Rows) -> Any:
        """Return a chunk's scores, or None if it has not been judged."""
        return _load(self._chunk(shard, rows))

    def keep(self, shard: Path, rows: Rows, scores: Any) -> None:
        _save(self._chunk(shard, rows), scores)

    def draft(self, output: Output) -> Path:
        """Return where to write an output, so that a kill leaves nothing beside the real ones."""
        return self._folder(output.shards[0]) / "draft" / output.target.name

    def publish(self, output: Output, counts: Any) -> None:
        """Move a draft into place. In this order, a marker and a target always belong together."""
        output.target.parent.mkdir(parents=True, exist_ok=True)
        if self.job.sharded:
            output.target.unlink(missing_ok=True)
            _save(self._marker(output), counts)
        self.draft(output).replace(output.target)
        if self.job.sharded:
            _remove(self._folder(output.shards[0]))

    def finished(self, output: Output) -> Any:
        """Return the counts given to `publish`, or None if the output is still to be written."""
        return _load(self._marker(output)) if output.target.is_file() else None

    @property
    def _manifest(self) -> Path:
        return self.job.journal / "manifest"

    def _describe(self, manifest: dict[str, Any]) -> None:
        with replacing(self._manifest) as draft:
            _save(draft, manifest)

    def _folder(self, shard: Path) -> Path:
        return self.job.journal / hashlib.sha256(os.fsencode(shard)).hexdigest()[:24]

    def _chunk(self, shard: Path, rows: Rows) -> Path:
        return self._folder(shard) / f"{next(iter(rows.numbers), 0)}+{len(rows)}.state"

    def _marker(self, output: Output) -> Path:
        return self.job.journal / "done" / f"{self._folder(output.shards[0]).name}.state"


def _fingerprint(shard: Path) -> list[int] | None:
    try:
        status = shard.stat()
    except OSError:
        return None
    return [status.st_size, status.st_mtime_ns]


def _load(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return None


def _save(path: Path, value: Any) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(json.dumps(value).encode())


def _remove(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)
