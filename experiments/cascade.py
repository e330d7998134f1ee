"""What skipping the encoder would save and cost: `python -m experiments.cascade`.

Each line lets `fast` answer for the unseen texts that it scores below, or above, some figure.
"""

import numpy as np

from benchmarks.harness import CORPUS
from experiments.sampling import each_source
from whowrote import Detector
from whowrote.reading.labelled import read_labelled


def main():
    data = each_source(read_labelled([CORPUS / "unseen"]), 400)
    fast, default = (Detector.load(name).judge(data.batch).scalars for name in ("fast", "default"))
    rules = {f"below {at}": fast["score"] < at for at in (-1, -2, -3)}
    rules |= {f"above {at}": fast["score"] > at for at in (2, 3, 4)}
    for name, skipped in rules.items():
        changed = skipped & (fast["verdict"] != default["verdict"])
        saved = np.average(skipped, weights=fast["words"])
        print(
            f"{name}: {saved:.1%} of words skipped, {changed.sum()} of {len(data)} verdicts change"
        )


if __name__ == "__main__":
    main()
