"""`whowrote check` as a whole process."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import WHOWROTE, Row, models, process, texts

LONGEST = {"fast": 1_000_000, "default": 100_000, "deep": 1000}


def write_text(path: Path, words: int) -> Path:
    path.write_text(" ".join(" ".join(texts(words)).split()[:words]), "utf-8")
    return path


def run(quick: bool) -> Iterator[Row]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        for model in models():
            command = *WHOWROTE, "check", "--model", model
            longest = LONGEST.get(model, 1000) // (10 if quick else 1)
            usual = write_text(folder / "usual.txt", 1000)
            seconds, peak = process(*command, usual, env={"NUMBA_CACHE_DIR": str(folder / model)})
            yield Row(f"check, {model}, first run", "1,000 words", seconds, "s", peak)
            for words in sorted({1000, max(longest // 10, 1000), max(longest, 1000)}):
                path = write_text(folder / "text.txt", words)
                repeats = 3 if words == 1000 and model != "deep" else 1
                runs = sorted(process(*command, path) for _ in range(repeats))
                seconds, peak = runs[repeats // 2]
                yield Row(f"check, {model}", f"{words:,} words", seconds, "s", peak)
