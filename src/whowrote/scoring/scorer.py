"""Reads shards, judges their chunks on a pool of threads, and writes the outputs in order."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from itertools import chain, groupby, islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from whowrote.errors import InputError
from whowrote.scoring.columns import COLUMN_TYPES, ERROR, SOURCE, VERDICT, Scores, score_passages
from whowrote.scoring.job import Job, Output
from whowrote.scoring.journal import Journal
from whowrote.scoring.submissions import SUBMISSIONS
from whowrote.scoring.summary import Counts, Summary
from whowrote.scoring.threads import map_ahead
from whowrote.tables.files import layout_of, output_format, table_format, widen, write_table
from whowrote.tables.json_rows import is_array
from whowrote.tables.rows import Layout, Rows, find_column, keyword
from whowrote.tables.texts import passages

if TYPE_CHECKING:
    from whowrote.detector import Detector


class _Piece(NamedTuple):
    output: Output
    layout: Layout
    shard: Path
    rows: Rows | None  # None where the shard broke off


class _BrokenShardError(Exception):
    """An output must be dropped, since one of its shards broke off."""


@dataclass
class Scorer:
    """Does whatever the job's journal shows to be missing."""

    job: Job
    detector: "Detector"
    workers: int
    on_rows: Callable[[int], object] = int

    def __post_init__(self) -> None:
        self._journal, self._settings = Journal(self.job), self.job.settings

    def write(self, outputs: Iterable[Output]) -> Summary:
        """Write these outputs. A shard that cannot be read is left out and reported."""
        summary, missing = Summary(), []
        for output in outputs:
            if counts := self._journal.finished(output):
                summary.counts.add(Counts(**counts))
                summary.outputs += 1
            else:
                missing.append(output)
        while missing:
            pieces = chain.from_iterable(self._pieces(one, summary.failures) for one in missing)
            again = []
            with closing(map_ahead(self._judge_piece, pieces, self.workers)) as judged:
                for output, group in groupby(judged, lambda pair: pair[0].output):
                    try:
                        summary.counts.add(self._write(output, group))
                        summary.outputs += 1
                    except _BrokenShardError:
                        again.append(output)  # for its other shards, whose scores are kept
                    except InputError as error:
                        summary.failures[output.shards[0]] = f"{output.target}: {error}"
            missing = again
        return summary

    def judge(self, shard: Path, rows: Rows) -> Scores:
        """Return a chunk's scores from the journal, or judge it and put them there."""
        scores = self._journal.scores(shard, rows)
        if scores is None:
            domains = rows.column(find_column(rows.names, ["domain"]))
            scores = score_passages(
                self.detector,
                passages(rows, self._settings.text_column),
                [keyword(domain) if isinstance(domain, str) else "" for domain in domains],
                sentence_labels=self._settings.submission == "alta",
            )
            self._journal.keep(shard, rows, scores)
        return scores

    def _judge_piece(self, piece: _Piece) -> tuple[_Piece, Scores]:
        return piece, {} if piece.rows is None else self.judge(piece.shard, piece.rows)

    def _pieces(self, output: Output, failures: dict[Path, str]) -> Iterator[_Piece]:
        layout = self._layout(output, failures)
        for shard in [shard for shard in output.shards if shard not in failures]:
            try:
                for rows in self._settings.read(shard):
                    yield _Piece(output, layout, shard, rows)
            except InputError as error:
                failures[shard] = str(error)
                yield _Piece(output, layout, shard, None)

    def _layout(self, output: Output, failures: dict[Path, str]) -> Layout:
        """Return the columns of all the shards. JSON needs none, so there they are just opened."""
        layout: Layout = {}
        format = table_format(output.target)
        for shard in [shard for shard in output.shards if shard not in failures]:
            try:
                chunks = islice(self._settings.read(shard), 1 if "json" in str(format) else None)
                widen(layout, layout_of(chunks, format))
            except InputError as error:
                failures[shard] = f"{shard}: {str(error).removeprefix(f'{shard}: ')}"
        return layout | COLUMN_TYPES | ({SOURCE: "string"} if len(output.shards) > 1 else {})

    def _write(self, output: Output, judged: Iterator[tuple[_Piece, Scores]]) -> Counts:
        first, counts = next(judged), Counts()
        chunks = (self._finish(piece, scores, counts) for piece, scores in chain([first], judged))
        write_table(self._journal.draft(output), chunks, first[0].layout, self._format(output))
        self._journal.publish(output, asdict(counts))
        return counts

    def _format(self, output: Output) -> str:
        settings, format = self._settings, output_format(output.target)
        copies_shard = self.job.sharded and not settings.format and format == "json"
        if settings.submission == "semeval" or (
            copies_shard and not is_array(output.shards[0], settings.encoding)
        ):
            return "jsonl"
        return format

    def _finish(self, piece: _Piece, scores: Scores, counts: Counts) -> Rows:
        if (rows := piece.rows) is None:
            raise _BrokenShardError
        errors = [f"{piece.shard}: {error[:200]}" for error in scores[ERROR] if error]
        verdicts = Counter(scores[VERDICT])
        counts.add(Counts(verdicts, len(errors), len(rows.faults), next(iter(errors), None)))
        self.on_rows(len(rows))
        if submission := self._settings.submission:
            return SUBMISSIONS[submission](rows, scores, self._settings.text_column)
        several = len(piece.output.shards) > 1
        source = {SOURCE: [str(piece.shard)] * len(rows)} if several else {}
        return replace(rows, added={**scores, **source})
