"""ROC and reliability plots."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from whowrote.atomic import replacing
from whowrote.evaluation.metrics import Measurer
from whowrote.evaluation.outcomes import Trials

_BINS = 10


def draw(levels: dict[str, Trials], folder: Path) -> None:
    """Write `roc.png` and `reliability.png`, with a curve for each level that has the data."""
    for name, plot in (("roc", _roc), ("reliability", _reliability)):
        figure = Figure(figsize=(6, 4.5), dpi=150, layout="constrained")
        axes = figure.subplots()
        plot(axes, {level.replace("_", " "): one for level, one in levels.items() if len(one)})
        axes.grid(alpha=0.3)
        axes.legend(loc="best")
        with replacing(folder / f"{name}.png") as draft:
            figure.savefig(draft)


def _roc(axes: Axes, levels: dict[str, Trials]) -> None:
    for name, trials in levels.items():
        false, true = Measurer(trials).roc()
        if false[-1] and true[-1]:
            axes.plot(false / false[-1], true / true[-1], label=name)
    chance = np.geomspace(1e-3, 1)
    axes.plot(chance, chance, ":", color="grey", label="chance")
    # Only low false-positive rates are of any use, so the scale is stretched there.
    axes.set(xscale="log", xlim=(1e-3, 1), ylim=(0, 1.01))
    axes.set(title="ROC", xlabel="False-positive rate", ylabel="Recall")


def _reliability(axes: Axes, levels: dict[str, Trials]) -> None:
    for name, trials in levels.items():
        bins = np.minimum(trials.probability * _BINS, _BINS - 1).astype(int)
        counts = np.bincount(bins)
        said, found = (
            np.bincount(bins, values)[counts > 0] / counts[counts > 0]
            for values in (trials.probability, trials.machine)
        )
        axes.plot(said, found, "o-", label=name)
    axes.plot([0, 1], [0, 1], ":", color="grey", label="exact")
    axes.set(title="Reliability", xlabel="Mean probability", ylabel="Share that is machine")
