"""Folders saved in every format still open, and give the results that they gave then."""

import json
from pathlib import Path

import pytest

from whowrote import Detector, recipes, store

SAVED = Path(__file__).parents[1] / "saved"
FOLDERS = sorted(manifest.parent for manifest in SAVED.glob("*/*/manifest.json"))
# Networks round differently from one processor to the next.
TOLERANCE = {"fast": 1e-6, "ensemble": 1e-6, "default": 0.05, "deep": 0.1, "fusion": 0.1}


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda path: f"{path.parent.name}-{path.name}")
def test_a_saved_model_says_the_same(folder):
    saved = json.loads((folder.parent / "results.json").read_text())
    detector = Detector.load(folder)
    tolerance = TOLERANCE[detector.model.recipe]
    results = detector.check_many(saved["texts"])
    for result, (verdict, score, spans) in zip(results, saved["models"][folder.name], strict=True):
        assert [[s.start, s.end] for s in result.sentences] == spans
        assert result.verdict == verdict
        if result.words:
            assert result.score == pytest.approx(score, abs=tolerance, rel=tolerance)


def test_every_recipe_and_part_is_saved_in_the_current_format():
    files = (SAVED / str(store.FORMAT)).glob("*/manifest.json")
    manifests = [json.loads(file.read_text()) for file in files]
    assert {manifest["recipe"] for manifest in manifests} == set(recipes.NAMES)
    assert {part["name"] for m in manifests for part in m["parts"]} == set(store.PARTS)
