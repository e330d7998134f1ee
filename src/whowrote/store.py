"""The model folder: a JSON manifest, each part's arrays, and a card. Loading runs no code."""

import hashlib
import json
from dataclasses import asdict, replace
from importlib import import_module
from pathlib import Path
from typing import Any

from whowrote.atomic import replacing
from whowrote.calibration import Calibration
from whowrote.card import model_card
from whowrote.errors import ModelError, UsageError, WhowroteError
from whowrote.model import Model
from whowrote.parts import Part
from whowrote.passages import Scale

# Cleaning, splitting, screening and every part's arithmetic belong to the format, because the
# thresholds depend on them. To change any of them: raise this number, make `load` migrate older
# folders or run them as before, and keep the folders in tests/saved as they are.
FORMAT = 1
MANIFEST, CARD = "manifest.json", "README.md"
SHIPPED = Path(__file__).parent / "models"
SHIPPED_NAMES = ("default", "fast", "deep")

# The only classes that a manifest can name.
PARTS = {
    "ngrams": "members.ngrams.NGrams",
    "own_ngrams": "members.ngrams.OwnNGrams",
    "style": "members.style.Style",
    "encoder": "members.encoder.Encoder",
    "adapted_encoder": "members.encoder.AdaptedEncoder",
    "surprise": "members.surprise.Surprise",
    "word_counts": "members.alta.WordCounts",
    "delta": "members.alta.Delta",
    "readability": "members.alta.Readability",
    "part_of_speech": "members.alta.PartOfSpeech",
    "entropy": "members.alta.Entropy",
    "preclassifier": "members.preclassifier.PreClassifier",
    "linguistic": "members.linguistic.Linguistic",
    "stack": "combiners.stack.Stack",
    "vote": "combiners.vote.Vote",
    "forest": "combiners.forest.Forest",
    "correctors": "combiners.correctors.Correctors",
}


def check_destination(folder: Path) -> None:
    """Refuse a destination where saving would destroy anything but an earlier model."""
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        own = {MANIFEST, CARD, *(part["name"] for part in manifest["parts"])}
    except (OSError, ValueError, KeyError, TypeError):
        own = set()
    if not own or {path.name for path in folder.iterdir()} - own:
        raise UsageError(f"{folder} holds something other than a model. Name a new folder.")


def save(model: Model, folder: Path) -> Model:
    """Write a self-contained folder, and return the model with its name and hash."""
    check_destination(folder)
    with replacing(folder) as draft:
        parts = []
        for part in (*model.members, model.combiner):
            (draft / part.name).mkdir(parents=True)
            part.save(draft / part.name)
            files = checksums(draft / part.name)
            parts.append({"name": part.name, "settings": part.settings(), "files": files})
        content = {"parts": parts, "calibration": asdict(model.calibration)}
        manifest = {"format": FORMAT, "recipe": model.recipe, **content, "sources": model.sources}
        saved = replace(model, name=folder.resolve().name, hash=_content_hash(manifest))
        write_manifest({"hash": saved.hash, **manifest}, draft)
        (draft / CARD).write_text(model_card(saved), "utf-8")
    return saved


def write_manifest(manifest: dict[str, Any], folder: Path) -> None:
    """Write a folder's manifest."""
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n")


def load(name: str | Path) -> Model:
    """Open a shipped model by its name, or any model by its folder."""
    folder = SHIPPED / name if name in SHIPPED_NAMES else Path(name)
    if not folder.is_dir():
        raise UsageError(f"No model called {name}. Give {', '.join(SHIPPED_NAMES)} or a folder.")
    try:
        return _read(folder)
    except WhowroteError:
        raise
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise ModelError(
            f"The model in {folder} is damaged ({type(error).__name__}: {error}). "
            "Copy or train it again."
        ) from error


def _read(folder: Path) -> Model:
    manifest = json.loads((folder / MANIFEST).read_bytes())
    if manifest["format"] > FORMAT:
        raise ModelError(
            f"The model in {folder} has format {manifest['format']}, newer than the {FORMAT} "
            "that this whowrote reads. Upgrade whowrote."
        )
    if _content_hash(manifest) != manifest["hash"]:
        raise ValueError(f"{MANIFEST} does not match its hash")
    *members, combiner = (_read_part(folder, entry) for entry in manifest["parts"])
    settings = manifest["calibration"]
    calibration = Calibration(**settings | {"scale": Scale(**settings["scale"])})
    identity = folder.resolve().name, manifest["hash"]
    return Model(manifest["recipe"], members, combiner, calibration, manifest["sources"], *identity)


def _read_part(folder: Path, entry: dict[str, Any]) -> Any:
    module, _, class_name = PARTS[entry["name"]].rpartition(".")
    # Shipped models keep one copy of a part that they have in common.
    home = folder / entry["name"]
    if "shared_with" in entry:
        home = SHIPPED / entry["shared_with"] / entry["name"]
    found = checksums(home)
    if differing := {name for name, _ in found.items() ^ entry["files"].items()}:
        raise ValueError(f"{entry['name']}/{min(differing)} is missing or altered")
    part: Part = getattr(import_module(f"whowrote.{module}"), class_name)(**entry["settings"])
    part.restore(home)
    return part


def checksums(folder: Path) -> dict[str, str]:
    """Return the SHA-256 of every file below a folder, hidden ones aside."""
    found = {}
    for file in sorted(folder.rglob("[!.]*")):
        if file.is_file():
            with file.open("rb") as stream:
                digest = hashlib.file_digest(stream, "sha256").hexdigest()
            found[file.relative_to(folder).as_posix()] = digest
    return found


def _content_hash(manifest: dict[str, Any]) -> str:
    parts = [(part["name"], part["settings"], part["files"]) for part in manifest["parts"]]
    content = json.dumps([parts, manifest["calibration"]], sort_keys=True)
    return hashlib.sha256(content.encode()).hexdigest()[:16]
