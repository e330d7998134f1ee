"""The figures, and their 95% intervals. Machine is the positive class; undefined is NaN."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from whowrote.arrays import Array
from whowrote.evaluation.outcomes import Trials

FIXED_RATES = (0.001, 0.01, 0.05)
RESAMPLES = 200
_Z = 1.959964


def recall_key(rate: float) -> str:
    return f"recall_at_fpr_{rate}"


def ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else math.nan


def wilson(hits: float, count: float) -> list[float]:
    """Return Wilson's interval for a proportion."""
    if not count:
        return [math.nan, math.nan]
    centre, spread = hits + _Z**2 / 2, _Z * math.sqrt(hits * (1 - hits / count) + _Z**2 / 4)
    return [min(max((centre + side * spread) / (count + _Z**2), 0.0), 1.0) for side in (-1, 1)]


@dataclass
class Measurer:
    """Figures for one set of trials under any weights, so that resampling sorts only once."""

    trials: Trials

    @cached_property
    def _ranks(self) -> Array:
        return np.unique(-self.trials.score, return_inverse=True)[1]

    @cached_property
    def _cells(self) -> Array:
        trials = self.trials
        return 4 * trials.machine + 2 * (trials.probability >= 0.5) + trials.flagged

    def roc(self, weights: Array | None = None) -> tuple[Array, Array]:
        """Return the false and true positives at each threshold, strictest first."""
        size = 2 * (self._ranks.max(initial=0) + 1)
        counts = np.bincount(2 * self._ranks + self.trials.machine, weights, size)
        false, true = np.append([0, 0], counts).reshape(-1, 2).cumsum(0).T
        return false, true

    def proportions(self, weights: Array | None = None) -> dict[str, tuple[float, float]]:
        """Return the hits and the count of each figure that is a proportion."""
        cells = np.bincount(self._cells, weights, 8).reshape(2, 2, 2).astype(float)
        (tn, fp), (fn, tp) = cells.sum(2)
        false_alarms, caught = cells[:, :, 1].sum(1)
        return {
            "accuracy": (tp + tn, cells.sum()),
            "precision": (tp, tp + fp),
            "recall": (tp, tp + fn),
            "false_positive_rate": (fp, fp + tn),
            "false_alarm_rate": (false_alarms, fp + tn),
            "caught": (caught, tp + fn),
        }

    def figures(self, weights: Array | None = None) -> dict[str, float]:
        shares = self.proportions(weights)
        (tp, machines), (fp, humans) = shares["recall"], shares["false_positive_rate"]
        fn, tn = machines - tp, humans - fp
        false, true = self.roc(weights)
        agreement = ratio(2 * (tp * tn - fp * fn), (tp + fp) * humans + machines * (fn + tn))
        return {
            **{name: ratio(*share) for name, share in shares.items()},
            "kappa": agreement if humans and machines else math.nan,
            "f1": ratio(2 * tp, 2 * tp + fp + fn) if machines else math.nan,
            "auroc": ratio(float(np.trapezoid(true, false)), humans * machines),
            **{
                # A rate cannot be measured on fewer human texts than its inverse.
                recall_key(rate): ratio(true[false <= rate * humans][-1], machines)
                if rate * humans >= 1
                else math.nan
                for rate in FIXED_RATES
            },
        }


def measure(trials: Trials, groups: Array | None = None) -> dict[str, Any]:
    """Return the counts, the figures and their `intervals`.

    Proportions have Wilson's interval. Given each document's group, whole groups are also
    resampled, which gives the other figures an interval and widens those that were too hopeful.
    """
    measurer, machines = Measurer(trials), int(trials.machine.sum())
    figures = measurer.figures()
    intervals = {name: wilson(*share) for name, share in measurer.proportions().items()}
    if groups is not None and len(trials):
        names, group = np.unique(groups[trials.document], return_inverse=True)
        draws = np.random.default_rng(0).integers
        samples = [
            measurer.figures(
                np.bincount(draws(len(names), size=len(names)), None, len(names))[group]
            )
            for _ in range(RESAMPLES if len(names) > 1 else 0)
        ]
        for name, figure in figures.items():
            values = [sample[name] for sample in samples if not math.isnan(sample[name])]
            if values and not math.isnan(figure):
                ends = [*np.quantile(values, [0.025, 0.975]).tolist(), *intervals.get(name, ())]
                intervals[name] = [min(ends), max(ends)]
    counts = {"human": len(trials) - machines, "machine": machines}
    return {**counts, **figures, "intervals": intervals}
