"""A batch's verdicts as CSV."""

import csv
from collections.abc import Iterable
from io import StringIO

from whowrote.report.outcomes import Row
from whowrote.result import ModelInfo
from whowrote.tables.escaping import escape_formula

_COLUMNS = ("source", "verdict", "reason", "machine_share", "p_value", "score", "words", "note")


def batch_csv(rows: Iterable[Row], model: ModelInfo) -> str:
    """Return a line for each file. It starts with the mark by which Excel knows UTF-8."""
    writer = csv.writer(file := StringIO())
    writer.writerow([*_COLUMNS, "model", "model_hash", "false_positive_rate"])
    for row in rows:
        cells = [getattr(row, column) for column in _COLUMNS]
        cells += [model.name, model.hash, model.false_positive_rate]
        writer.writerow(escape_formula(cell) if isinstance(cell, str) else cell for cell in cells)
    return "\ufeff" + file.getvalue()
