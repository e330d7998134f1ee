import json
from typing import NamedTuple

import pytest
from hypothesis import settings
from samples import SHARED, labelled_rows

from whowrote import Detector
from whowrote.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def run(capsys):
    """Call the command line in this process: `run("check", path)`."""

    def call(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return Outcome(stopped.value.code or 0, *capsys.readouterr())

    return call


@pytest.fixture(scope="session")
def fast():
    return Detector.load("fast")


@pytest.fixture(scope="session")
def labelled_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("labelled") / "labelled.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in labelled_rows()))
    return path


@pytest.fixture(scope="session")
def corpus():
    if not (SHARED / "corpus").is_dir():
        pytest.skip("the corpus is not beside the checkout")
    return SHARED / "corpus"
