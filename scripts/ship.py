"""Puts a trained folder into the package: `python scripts/ship.py FOLDER NAME`."""

import json
import shutil
import sys
from pathlib import Path

from whowrote import store

# Each may borrow a part from those before it, so that the wheel holds no file twice.
ORDER = ("fast", "default", "deep")


def ship(folder: Path, name: str) -> None:
    target = store.SHIPPED / name
    store.save(store.load(folder), target)
    manifest = json.loads((target / store.MANIFEST).read_bytes())
    for part in manifest["parts"]:
        for earlier in ORDER[: ORDER.index(name)]:
            home = store.SHIPPED / earlier / part["name"]
            if part["files"] and store.checksums(home) == part["files"]:
                shutil.rmtree(target / part["name"])
                part["shared_with"] = earlier
                break
    store.write_manifest(manifest, target)


if __name__ == "__main__":
    ship(Path(sys.argv[1]), sys.argv[2])
