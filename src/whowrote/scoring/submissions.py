"""The answer formats of the ALTA 2024 and SemEval-2024 Task 8 shared tasks."""

from whowrote.errors import InputError
from whowrote.scoring.columns import SENTENCE_LABELS, Scores
from whowrote.tables.files import ALTA_COLUMNS
from whowrote.tables.rows import Rows, find_column
from whowrote.tables.texts import passages


def alta(rows: Rows, scores: Scores, text_column: str | None) -> Rows:
    """Pair each of the file's own sentences with its label."""
    if not find_column(rows.names, [text_column] if text_column else ALTA_COLUMNS):
        raise InputError("an ALTA submission needs the task's lists of sentences, in 'sent'.")
    pairs = [
        [
            [one.text[start:end], label]
            for (start, end), label in zip(one.sentences or (), labels, strict=False)
        ]
        for one, labels in zip(passages(rows, text_column), scores[SENTENCE_LABELS], strict=True)
    ]
    return Rows.of({"id": _ids(rows), "sent_and_label": pairs, "domain": rows.column("domain")})


def semeval(rows: Rows, scores: Scores, text_column: str | None) -> Rows:
    """Give each text's plain two-way decision, where 0 is human."""
    labels = [int(probability >= 0.5) for probability in scores["whowrote_probability"]]
    return Rows.of({"id": _ids(rows), "label": labels})


def _ids(rows: Rows) -> list[object]:
    if not (name := find_column(rows.names, ["id"])):
        raise InputError("a submission needs an 'id' column in the input.")
    return list(rows.column(name))


SUBMISSIONS = {"alta": alta, "semeval": semeval}
