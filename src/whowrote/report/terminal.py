"""Results in a terminal."""

import re
from collections.abc import Sequence
from itertools import groupby

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from whowrote.report import wording
from whowrote.report.marking import stretches
from whowrote.report.outcomes import Checked, Row, row_of
from whowrote.result import ModelInfo, Result

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_VERDICT_STYLES = {"machine": "bold dark_orange3", "mixed": "bold dark_orange3", "human": "green"}
_MARK_STYLES = {"flagged": "underline black on navajo_white1", "unjudged": "dim", "plain": ""}
_TERMS = 8
# Wrapping words takes longer than judging them; past this size, the terminal wraps.
_WRAPPED_CHARACTERS = 50_000


def _inert(text: str, style: str = "") -> Text:
    """Return text that cannot drive the terminal or be read as markup."""
    return Text(_CONTROL.sub(lambda found: ascii(found[0])[1:-1], text), style)


def _name(source: str) -> Text:
    return _inert(source.replace("\n", "\\n"))


def show_document(console: Console, checked: Checked) -> None:
    """Show the verdict, the marked text and the evidence."""
    result, row = checked.result, row_of(checked)
    headline, means, does_not_mean = wording.finding(row)
    verdict = _name(checked.source) + ": "
    verdict.append(f"{headline}.", _VERDICT_STYLES.get(result.verdict, "bold"))
    figures = [f"{figure} {meaning}" for figure, meaning in wording.figures(row)]
    _say(console, verdict, "", f"{means} {does_not_mean}", *figures, *wording.warnings(checked), "")
    _show_text(console, result)
    if row.judged:
        _show_evidence(console, result)
    _say(console, wording.settings(result.model), verdict)


def show_batch(console: Console, rows: Sequence[Row], model: ModelInfo) -> None:
    """Show a table of verdicts, and how many false flags to expect."""
    figures = ("Text marked", "People's texts like it", "Words")
    table = Table(
        Column("File", overflow="fold"),
        Column("Verdict", no_wrap=True),
        *(Column(heading, justify="right") for heading in figures),
        box=box.SIMPLE_HEAD,
    )
    for row in rows:
        verdict = Text(wording.label(row), _VERDICT_STYLES.get(row.verdict or "", ""))
        words = f"{row.words:,}" if row.judged else ""
        rarity = wording.frequency(row.p_value)
        table.add_row(_name(row.source), verdict, wording.share(row), rarity, words)
    console.print(table)
    _say(
        console,
        *(_name(row.source) + f": {row.note}" for row in rows if row.verdict and row.note),
        wording.tally(rows),
        wording.false_flags(rows, model),
        "A flag is not proof. For the evidence, check one file alone or add --html report.html.",
        wording.settings(model),
    )


def _say(console: Console, *lines: str | Text) -> None:
    for line in lines:
        text = _inert(line) if isinstance(line, str) else line
        console.print(text, soft_wrap=not console.is_terminal)


def _show_text(console: Console, result: Result) -> None:
    opening, closing = ("", "") if console.color_system else ("[[", "]]")
    text = Text()
    for mark, run in groupby(stretches(result), lambda stretch: stretch.mark):
        words = "".join(stretch.text for stretch in run)
        marked = f"{opening}{words}{closing}" if mark == "flagged" else words
        text.append(_inert(marked.replace("\f", "\n").expandtabs(4), _MARK_STYLES[mark]))
    text.rstrip()
    legend = f"flagged sentences are {f'in {opening}brackets{closing}' if opening else 'marked'}"
    console.rule(Text(f"Text ({legend})" if result.machine_share else "Text"), style="dim")
    console.print(text, soft_wrap=not console.is_terminal or len(text) > _WRAPPED_CHARACTERS)
    console.print()


def _show_evidence(console: Console, result: Result) -> None:
    evidence = result.evidence
    console.rule("Evidence", style="dim")
    table = Table(Column(justify="right"), Column(overflow="fold"), box=None, show_header=False)
    for name, value in wording.terms(evidence, _TERMS):
        table.add_row(f"{value:+.2f}", _inert(name))
    if evidence.additive:
        table.add_row(f"{result.score:+.2f}", "score", style="bold")
    _say(console, wording.EVIDENCE if evidence.additive else wording.MEMBER_OUTPUTS)
    console.print(table)
    console.print()
