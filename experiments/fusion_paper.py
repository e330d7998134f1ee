"""Trains the fusion recipe on a sample of the corpus, and evaluates it as the paper did.

    python experiments/fusion_paper.py CORPUS LEXICONS WORK_FOLDER

Called again after an interruption, it goes on from where it was.
"""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from whowrote.atomic import replacing
from whowrote.features.passages import WINDOW_WORDS, Passages
from whowrote.text.batch import Batch

TESTS = ("outfox", "m4sample")
LEFT_OUT = ("outfox", "persuade")
# SemEval's test set is of school essays, so most of the sample is essays.
SCHOOL_ESSAYS, MACHINE_ESSAYS = ("asap", "ellipse", "gede"), "argugpt"
# Without models from before chat, the correctors overrule the detector where it is best.
EARLY_SOURCE = "fastdetect"
EARLY_MODELS = re.compile(r"gpt2|gpt-j|gpt-neo|opt-|davinci")
# For each kind of text: how many are drawn, and the column whose values share them evenly.
SAMPLE = {
    ("human", "essay"): (1000, "source"),
    ("human", "other"): (300, "source"),
    ("machine", "essay"): (800, "generator"),
    ("machine", "early"): (600, "generator"),
    ("machine", "other"): (200, "source"),
}
TEST_PER_CLASS = 400
SETTINGS = {
    "share": 0.25,
    "epochs": 1,
    # On so small a sample, a higher rate or more layers undo what the detector knew.
    "rate": 2e-6,
    "frozen_layers": 10,
    "map_points": 400,
    "alpha": 10,
    "without": "emotion,formality,toxicity",
}
COLUMNS = ["text", "label", "source", "group", "domain", "generator", "attack"]


def read(files):
    rows = (
        row for file in sorted(files) for row in pq.read_table(file, columns=COLUMNS).to_pylist()
    )
    return [row for row in rows if row["label"] in ("human", "machine") and not row["attack"]]


def draw(rows, label, count, *, evenly=None):
    """Draw rows of one label at random, about as many for each value of the column `evenly`."""
    rows = [row for row in rows if row["label"] == label]
    order, drawn, turns = np.random.default_rng(0).permutation(len(rows)), Counter(), []
    for number in order:
        kind = rows[number].get(evenly)
        drawn[kind] += 1
        turns.append(drawn[kind])
    return [rows[number] for number in order[np.argsort(turns, kind="stable")[:count]]]


def kind_of(row):
    source = row["source"]
    if row["label"] == "human":
        return "essay" if source in SCHOOL_ESSAYS else "other"
    if source == EARLY_SOURCE and EARLY_MODELS.search(row["generator"]):
        return "early"
    return "essay" if source == MACHINE_ESSAYS else "other"


def training_sample(corpus):
    """Return one random window from each drawn text, to meet many writers in few words."""
    tested = {
        row["group"]
        for name in (*TESTS, *LEFT_OUT)
        for row in read(corpus.glob(f"*/{name}.parquet"))
    }
    rows = read(file for file in corpus.glob("train/*.parquet") if file.stem not in LEFT_OUT)
    rows = [row for row in rows if row["group"] not in tested and len(row["text"]) > 500]
    chosen = [
        row
        for (label, kind), (count, evenly) in SAMPLE.items()
        for row in draw([row for row in rows if kind_of(row) == kind], label, count, evenly=evenly)
    ]
    batch = Batch(row["text"] for row in chosen)
    windows = Passages.windows(batch, WINDOW_WORDS)
    firsts = windows.first_sentences
    prose = np.random.default_rng(0).permutation(np.flatnonzero(batch.screening.judged[firsts]))
    texts = {int(batch.document_of[firsts[window]]): windows.texts[window] for window in prose}
    return [chosen[number] | {"text": text} for number, text in texts.items()]


def whowrote(*arguments, **options):
    command = [Path(sys.executable).with_name("whowrote"), *arguments]
    return subprocess.run(command, check=True, text=True, **options)


def main(corpus, lexicons, work):
    work.mkdir(parents=True, exist_ok=True)
    if not (work / "model").exists():
        pq.write_table(pa.Table.from_pylist(training_sample(corpus)), work / "train.parquet")
        settings = [
            f"--set={key}={value}" for key, value in (SETTINGS | {"lexicons": lexicons}).items()
        ]
        whowrote(
            "train", work / "train.parquet", "-o", work / "model", "--recipe=fusion", *settings
        )
    for name in TESTS:
        table, report = work / f"{name}.parquet", work / f"{name}.txt"
        if not report.exists():
            rows = read(corpus.glob(f"*/{name}.parquet"))
            rows = [
                row for label in ("human", "machine") for row in draw(rows, label, TEST_PER_CLASS)
            ]
            pq.write_table(pa.Table.from_pylist(rows), table)
            done = whowrote(
                "evaluate",
                table,
                "--model",
                work / "model",
                "--plots",
                work / name,
                stdout=subprocess.PIPE,
            )
            with replacing(report) as draft:
                draft.write_text(done.stdout, "utf-8")
        print(f"\n# {name}\n\n{report.read_text('utf-8')}")
    print(
        "SemEval's official splits were not available: the paper's figures and these are on "
        "different texts, and this model was trained on a small sample of other sources."
    )


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
