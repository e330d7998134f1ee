"""The papers' figures."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from whowrote.arrays import Array
from whowrote.atomic import replacing

_COLOURS = {"human": "#0072b2", "machine": "#e69f00"}
_MOST_POINTS = 3000


def draw_components(points: Array, machine: Array, shares: Array, folder: Path) -> None:
    """Write the scatter of the first two principal components, and the plot of every pair."""
    shown = np.random.default_rng(0).permutation(len(points))[:_MOST_POINTS]
    points, machine = points[shown], machine[shown]
    names = [f"PC{number} ({share:.0%})" for number, share in enumerate(shares, 1)]
    colours = np.where(machine, _COLOURS["machine"], _COLOURS["human"])

    def scatter(axes: Axes, across: int, up: int, size: int) -> None:
        axes.scatter(points[:, across], points[:, up], size, colours, alpha=0.5, linewidths=0)

    figure, second = Figure((6, 4.8), 150), min(1, len(names) - 1)
    axes = figure.subplots()
    scatter(axes, 0, second, 9)
    axes.set(xlabel=names[0], ylabel=names[second])
    _save(figure, folder / "readability_pca.png", legend=True)

    figure = Figure((12, 12), 100)
    grid = figure.subplots(len(names), len(names), sharex="col", squeeze=False)
    figure.subplots_adjust(0.06, 0.05, 0.98, 0.95, 0.3, 0.1)
    for (up, across), axes in np.ndenumerate(grid):
        if up == across:
            bins = np.histogram_bin_edges(points[:, up], 30)
            for side, colour in enumerate(_COLOURS.values()):
                axes.hist(points[machine == side, up], bins, color=colour, alpha=0.6)
            axes.set_yticks([])
        else:
            scatter(axes, across, up, 3)
        grid[-1, across].set_xlabel(names[across])
        grid[up, 0].set_ylabel(names[up])
    _save(figure, folder / "readability_pairs.png", legend=True)


def draw_errors(errors: Mapping[str, int], folder: Path) -> None:
    """Write the bar chart of wrong decisions by generator."""
    figure = Figure((6, 1.5 + 0.25 * len(errors)), 150, layout="constrained")
    axes = figure.subplots()
    axes.barh(range(len(errors)), list(errors.values()), color=_COLOURS["human"])
    axes.set_yticks(range(len(errors)), [name[:40] for name in errors], parse_math=False)
    axes.set(xlabel="Wrong decisions", title="Errors by generator")
    axes.invert_yaxis()
    _save(figure, folder / "errors_by_generator.png")


def _save(figure: Figure, path: Path, *, legend: bool = False) -> None:
    if legend:
        patches = [Patch(color=colour, label=name) for name, colour in _COLOURS.items()]
        figure.legend(handles=patches, loc="upper center", ncols=2)
    with replacing(path) as draft:
        figure.savefig(draft)
