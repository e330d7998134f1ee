"""Saves a small model of each recipe in the current format, with its results."""

import json
import os
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from paper_support import write_encoder, write_lexicons
from samples import MACHINE_PARAGRAPHS, MACHINE_TEXT, labelled_dataset

from whowrote import Detector, recipes, store, training
from whowrote.members.encoder import AdaptedEncoder, Encoder
from whowrote.members.ngrams import NGrams, OwnNGrams

CASUAL = (
    "Dr. Okafor's van wouldn't start, so we walked the 2.5 miles back... in the rain! Nobody "
    'said much. "Told you so," Pat muttered at the gate (she had, twice). The dog got there first '
    "and ate half of the loaf that was meant for supper. If the name is not found, an exception "
    "is raised."
)
TEXTS = [
    MACHINE_TEXT,
    CASUAL,
    f"# A heading\n\n{CASUAL}\n\n```\nx = [1, 2]\n```\n\n" + MACHINE_PARAGRAPHS[4],
    MACHINE_PARAGRAPHS[5].replace("o", "\u043e").replace(" the ", "\u200b\r\nthe "),
    "Too short.",
]


def small(recipe):
    members = [NGrams(10) if isinstance(m, NGrams) else m for m in recipe.members]
    return replace(recipe, members=members)


def plans(folder):
    yield "fast", recipes.build("fast", {"bits": 10})
    yield "default", small(recipes.build("default", {"base": "encoder", "steps": 3}))
    default = store.load(folder / "default")
    yield "deep", small(recipes.build("deep", {"encoder": str(folder / "default")}))
    adapted = [OwnNGrams(10), AdaptedEncoder.around(default.member(Encoder))]
    yield "adapted", replace(recipes.build("fast"), name="default", members=adapted)
    yield "vote", recipes.build("ensemble")
    yield "forest", recipes.build("ensemble", {"combiner": "forest", "paper": True})
    without = "emotion,sentiment,formality,toxicity"
    settings = {"encoder": "encoder", "lexicons": "lexicons", "without": without, "share": 0.3}
    yield "fusion", recipes.build("fusion", settings)


def main():
    folder = Path(__file__).resolve().parent / str(store.FORMAT)
    folder.mkdir()
    results = {}
    with TemporaryDirectory() as scratch:
        os.chdir(scratch)
        write_encoder(Path("encoder"))
        write_lexicons(Path("lexicons"))
        for name, recipe in plans(folder):
            model = store.save(training.train(recipe, labelled_dataset(30, 50)), folder / name)
            results[name] = [
                [r.verdict, r.score, [[s.start, s.end] for s in r.sentences]]
                for r in Detector(model).check_many(TEXTS)
            ]
    (folder / "results.json").write_text(json.dumps({"texts": TEXTS, "models": results}) + "\n")


if __name__ == "__main__":
    main()
