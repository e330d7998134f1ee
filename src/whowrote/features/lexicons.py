"""The fusion paper's word lists: from a folder, or downloaded once and checked."""

import csv
import hashlib
import io
import os
import re
import zipfile
from collections.abc import Iterable
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple
from urllib.request import urlopen

from whowrote.atomic import replacing
from whowrote.errors import InputError

LEVELS = ("cefr_a1", "cefr_a2", "cefr_b1", "cefr_b2", "cefr_c1", "cefr_c2")
_GITHUB = "https://raw.githubusercontent.com"
_CEFR = f"{_GITHUB}/openlanguageprofiles/olp-en-cefrj/d4e45b75b38f27b30dfc5c44d8c571aec7e7092f"
_PAPER = (
    f"{_GITHUB}/ansost/art-nat-HHU-semeval2024/8e59c01538eb565de6dfc019b1b744cac1368b9a"
    "/data/word_lists"
)
_NLTK = f"{_GITHUB}/nltk/nltk_data/gh-pages/packages/corpora"
_PLAIN = re.compile(r"[a-z0-9'. -]+")
_LARGEST_DOWNLOAD = 5_000_000


class Source(NamedTuple):
    """A file of word lists. The checksum is of its words, so that its layout does not count."""

    file: str
    lists: tuple[str, ...]
    url: str
    checksum: str
    member: str = ""  # where the download is a ZIP archive


SOURCES = (
    Source(
        "cefrj-vocabulary-profile-1.5.csv",
        LEVELS[:4],
        f"{_CEFR}/cefrj-vocabulary-profile-1.5.csv",
        "5020233c7eaf4a5cc9410e7297efb5aeca1710017427889c4fe71a26d5e21c85",
    ),
    Source(
        "octanove-vocabulary-profile-c1c2-1.0.csv",
        LEVELS[4:],
        f"{_CEFR}/octanove-vocabulary-profile-c1c2-1.0.csv",
        "29ad5f2e1c104d088774f9b3e58818d86338867e37bd7f1c5e46b1667c7c2e10",
    ),
    Source(
        "negative-words.txt",
        ("negative",),
        f"{_NLTK}/opinion_lexicon.zip",
        "6943193736d71dbd3dc629cdfeafbfb4298f24262764f1bbc09d22db7fd4ae95",
        "opinion_lexicon/negative-words.txt",
    ),
    Source(
        "contemporary-fiction.txt",
        ("fiction",),
        f"{_PAPER}/fantasy_words.txt",
        "652e043abd3e00b4fc44f0819cefa829d9e6d8b812658d306b20fba4b817908a",
    ),
    Source(
        "wikipedia-2016.txt",
        ("wikipedia",),
        f"{_PAPER}/wikipedia_words.txt",
        "c6791cc0d16b465b6a36ef206a7e785ba191a7576bc8b271a9f8b7c81a88e177",
    ),
)


def cache_folder() -> Path:
    """Return where downloaded lists are kept."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "whowrote", "lexicons")


def load_lists(names: Iterable[str], folder: str | Path | None = None) -> dict[str, list[str]]:
    """Return the named lists from `folder`, or else from the cache, downloading what it lacks."""
    wanted, lists = set(names), {}
    for source in SOURCES:
        if wanted.isdisjoint(source.lists):
            continue
        path = Path(folder or cache_folder()).expanduser() / source.file
        if not path.is_file():
            if folder:
                raise InputError(f"{path} is missing. It comes from {source.url}")
            _download(source, path)
        lists.update(_parse(source, path.read_bytes()))
    return lists


def checksum(lists: dict[str, list[str]]) -> str:
    """Return the SHA-256 of the lists' words."""
    return hashlib.sha256("\n".join(map(" ".join, lists.values())).encode()).hexdigest()


def _parse(source: Source, content: bytes) -> dict[str, list[str]]:
    lines = content.decode("utf-8-sig", "replace").lower().splitlines()
    if source.file.endswith(".csv"):
        rows = list(csv.DictReader(lines, restval=""))
        entries = {
            name: [row.get("headword", "") for row in rows if f"cefr_{row.get('cefr')}" == name]
            for name in source.lists
        }
    else:
        uncommented = " ".join(line for line in lines if not line.startswith(";"))
        entries = {source.lists[0]: uncommented.split()}
    # Slashes part a headword's spellings. Accented words are dropped: copies encode them unalike.
    lists = {
        name: sorted(
            {word for entry in found for word in entry.split("/") if _PLAIN.fullmatch(word)}
        )
        for name, found in entries.items()
    }
    if empty := [name for name, words in lists.items() if not words]:
        raise InputError(f"{source.file} has no words for {empty[0]}. Get it from {source.url}")
    return lists


def _download(source: Source, path: Path) -> None:
    advice = (
        "Put the word lists in a folder and name that as `lexicons`, or leave their families out."
    )
    try:
        with urlopen(source.url, timeout=30) as reply:
            content = reply.read(_LARGEST_DOWNLOAD)
        if source.member:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                content = archive.open(source.member).read(_LARGEST_DOWNLOAD)
    except (OSError, HTTPException, KeyError, zipfile.BadZipFile) as error:
        raise InputError(f"Could not download {source.url} ({error}). {advice}") from error
    if checksum(_parse(source, content)) != source.checksum:
        raise InputError(f"{source.url} does not match its checksum. {advice}")
    with replacing(path) as draft:
        draft.write_bytes(content)
