"""Shards for the tests of `score`, and ways to watch a run."""

import json
import time

from samples import human_text, machine_text

from whowrote.tables.files import read_table


def write_shard(path, count=4, words=120):
    """Write rows that alternate between people's text and a model's, and return them."""
    pool = [(machine_text if number % 2 else human_text)(words, number) for number in range(8)]
    rows = [{"id": f"{path.stem}-{number}", "text": pool[number % 8]} for number in range(count)]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return rows


def records(path):
    return [record for rows in read_table(path) for record in rows.to_records()]


def contents(folder):
    """Return the bytes of every file in an output folder, but for its journal."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and ".whowrote" not in path.parts
    }


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "the run never got that far"
        time.sleep(0.002)
    return found
