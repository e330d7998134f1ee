"""Everything that is said of a result, written so that its writer could be shown it."""

import math
from collections import Counter
from collections.abc import Sequence

from whowrote.report.outcomes import Checked, Row
from whowrote.result import Contribution, Evidence, ModelInfo

_NO_VERDICT = "This says nothing about who wrote it."
_NOT_PROOF = (
    "This is a statistical finding, not proof. It cannot tell which tool was used, or whether "
    "that was allowed. Drafts, notes and a conversation with the writer tell more."
)
# For each verdict or reason: its label, headline, what it means, and what it does not mean.
_FINDINGS = {
    "machine": (
        "Likely machine",
        "This reads like a language model's writing",
        "Most of the text has patterns that are common in writing produced or reworded by a "
        "language model, and rare in people's.",
        _NOT_PROOF,
    ),
    "mixed": (
        "Partly machine",
        "Parts of this read like a language model's writing",
        "The marked sentences have patterns that are common in writing produced or reworded by a "
        "language model. The edges of a marked passage are approximate.",
        _NOT_PROOF,
    ),
    "human": (
        "Likely human",
        "This reads like a person's writing",
        "The text resembles what people write, and no passage stands out as a language model's.",
        "This is not a guarantee: a model's text that was heavily edited, or written to imitate "
        "a person, can pass.",
    ),
    "weak_evidence": (
        "Inconclusive",
        "Inconclusive: the evidence is too weak either way",
        "People and language models both write texts like this one.",
        "This is not a suspicion, and should not count against the writer.",
    ),
    "too_short": (
        "Too short",
        "Inconclusive: the text is too short to judge",
        "A few sentences hold too little evidence. A few paragraphs or more work best.",
        _NO_VERDICT,
    ),
    "not_english": (
        "Not English",
        "Inconclusive: the text is not in English",
        "Only English can be judged.",
        _NO_VERDICT,
    ),
    "not_prose": (
        "Not prose",
        "Inconclusive: there is too little prose to judge",
        "Code, tables, reference lists, long quotations and ignored wording are not judged.",
        _NO_VERDICT,
    ),
}
LIMITS = (
    "No detector is always right. A result should never be the only ground for a decision about "
    "a person.",
    "The false-alarm rate was measured on public collections of writing. It may be higher for a "
    "kind of writing unlike those; formal, impersonal prose is the hardest case.",
    "Translation, grammar and rewording tools use language models too, and can cause a flag.",
    "Short texts, and a model's text that was edited or disguised afterwards, are often missed.",
    "Only English prose is judged. Code, tables, reference lists and long quotations are not.",
)
EVIDENCE = (
    "These terms add up to the score. A plus points towards a language model, and a minus towards "
    "a person. People use all of these words too: none shows anything alone."
)
MEMBER_OUTPUTS = "What each part of the model said. They are combined by a rule, not added up."
_MEMBERS = {"ngrams": "wording", "own_ngrams": "wording learned from your data"}


def label(row: Row) -> str:
    """Return the verdict in two words."""
    if row.verdict is None:
        return "Skipped" if row.skipped else "Not read"
    return _FINDINGS[row.reason or row.verdict][0]


def finding(row: Row) -> tuple[str, ...]:
    """Return the headline, what it means, and what it does not mean."""
    return _FINDINGS[row.reason or row.verdict or ""][1:]


def frequency(rate: float | None) -> str:
    """Return a rate as "1 in 200", rounded so that it never seems rarer than it is."""
    if rate is None:
        return ""
    if rate > 0.5:
        return "Most"
    count = 1 / rate + 1e-9
    step = 10 ** max(math.floor(math.log10(count)) - 1, 0)
    return f"1 in {int(count // step * step):,}"


def share(row: Row) -> str:
    """Return the share of the text that is flagged; rounding never makes it all or nothing."""
    if not row.judged or row.machine_share is None:
        return ""
    part = row.machine_share
    return f"{min(max(part, 0.01), 0.99) if 0 < part < 1 else part:.0%}"


def figures(row: Row) -> list[tuple[str, str]]:
    """Return each figure with the words that follow it."""
    if not row.judged:
        return []
    rarity = "texts of this length by people look at least this much like a model's"
    extent = f"of the {row.words:,} words judged are marked. This is how much, not how sure"
    shown = [(frequency(row.p_value), rarity), (share(row), extent)]
    return [(figure, f"{meaning}.") for figure, meaning in shown if figure]


def warnings(checked: Checked) -> list[str]:
    """Return what a reader must know about how this document was read and judged."""
    disguises, caveat = checked.result.disguises, checked.result.model.caveat
    counts = {"look-alike letter": disguises.lookalikes, "invisible character": disguises.invisible}
    found = " and ".join(counted(count, name) for name, count in counts.items() if count)
    undone = f"The text has {found}, which did not affect the result. Copying can cause this."
    return [*checked.notes, *([undone] if found else []), *([caveat] if caveat else [])]


def settings(model: ModelInfo) -> str:
    """Say which model judged, and at what rate."""
    rate = model.false_positive_rate
    if rate is None:
        return f"Model {model.name} ({model.hash}), with no promised false-alarm rate."
    return (
        f"Model {model.name} ({model.hash}), set to flag at most {frequency(rate)} texts by "
        f"people (false-alarm rate {rate * 100:g}%)."
    )


def tally(rows: Sequence[Row]) -> str:
    """Count a batch's verdicts."""
    counts = Counter(map(label, rows)).most_common()
    parts = ", ".join(f"{count:,} {name[0].lower()}{name[1:]}" for name, count in counts)
    return f"{counted(len(rows), 'file')}: {parts}."


def false_flags(rows: Sequence[Row], model: ModelInfo) -> str:
    """Say how many false flags to expect in a batch of this size."""
    judged, rate = sum(row.judged for row in rows), model.false_positive_rate
    if rate is None:
        return f"{model.caveat} The number of false flags cannot be estimated."
    if not judged:
        return "No document could be judged, so none can be a false flag."
    expected, chance = judged * rate, 1 - (1 - rate) ** judged
    return (
        f"If people wrote all of the {counted(judged, 'document')} judged, expect up to "
        f"{expected:,.{2 if expected < 10 else 0}f} false flags: the chance of at least one is "
        f"up to {max(chance, 0.001):.1%}."
    )


def terms(evidence: Evidence, most: int | None = None) -> list[tuple[str, float]]:
    """Return named terms that add up to the figure, or else each member's output."""
    if not evidence.additive:
        return members(evidence)
    ranked = [term for term in evidence.contributions if term.kind != "baseline"]
    baseline = [term for term in evidence.contributions if term.kind == "baseline"]
    listed = ranked[:most]
    rest = evidence.rest + sum(term.contribution for term in ranked[len(listed) :])
    return [*map(_named, listed), ("everything else", rest), *map(_named, baseline)]


def members(evidence: Evidence) -> list[tuple[str, float]]:
    """Return each member's part."""
    return [(_MEMBERS.get(term.name, term.name), term.contribution) for term in evidence.members]


def counted(count: int, noun: str) -> str:
    """Return "1 file" or "2 files"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _named(term: Contribution) -> tuple[str, float]:
    return f'"{term.name}"' if term.kind == "phrase" else term.name, term.contribution
