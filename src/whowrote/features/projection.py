"""Hidden states in two dimensions: by PCA, and by UMAP under two metrics."""

import warnings
from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np

from whowrote.arrays import Array, Columns

METRICS = ("cosine", "jaccard")
_PAPER_SETTING = (100, 0.01)
_NEIGHBOUR_CHOICES = (5, 15, 30, 50, 100, 200)
_MIN_DISTANCE_CHOICES = (0.0, 0.01, 0.1, 0.25, 0.5)
_RANDOM_TRIES = 6
_PLACING_NEIGHBOURS = 15


class Space:
    """Distances to a fixed set of points. Jaccard's is between the sets of positive values."""

    def __init__(self, points: Array, metric: str) -> None:
        self._metric = metric
        self._points = self._prepared(points)
        self._sizes = self._points.sum(1)

    def _prepared(self, states: Array) -> Array:
        if self._metric == "jaccard":
            return (states > 0).astype(np.float32)
        states = states.astype(np.float32)
        return states / np.linalg.norm(states, axis=-1, keepdims=True).clip(1e-12)

    def distances(self, state: Array) -> Array:
        """Return the distance from one state to every point."""
        vector = self._prepared(state)
        shared = self._points @ vector
        if self._metric == "jaccard":
            shared /= (self._sizes + vector.sum() - shared).clip(1)
        return (1 - shared).clip(0)


@dataclass
class Projection:
    """The fitted points and their places, all as arrays, so that nothing needs pickling."""

    points: Array
    mean: Array
    axes: Array
    maps: Array  # for each of METRICS, each point's place
    map_settings: Array  # for each of METRICS, UMAP's n_neighbors and min_dist

    def __post_init__(self) -> None:
        self._spaces = [Space(self.points, metric) for metric in METRICS]

    @classmethod
    def fit(cls, states: Array, labels: Array, *, search: bool = False) -> Self:
        """Fit the projections. With `search`, tune UMAP for how well its map parts the labels."""
        from sklearn.decomposition import PCA

        points = states.astype(np.float16)
        analysis = PCA(2, random_state=0).fit(states)
        maps, settings = [], []
        for metric in METRICS:
            space = Space(points, metric)
            distances = np.array([space.distances(point) for point in points])
            distances = np.maximum(distances, distances.T) * (1 - np.eye(len(points)))
            settings.append(_search(distances, labels) if search else _PAPER_SETTING)
            maps.append(_umap(distances, *settings[-1]))
        return cls(points, analysis.mean_, analysis.components_, np.array(maps), np.array(settings))

    def place(self, states: Array) -> Columns:
        """Project new states. On a map, one lies among its nearest points, nearer the nearer."""
        places = {"pca": np.array([self.axes @ (state - self.mean) for state in states])}
        for metric, space, fitted in zip(METRICS, self._spaces, self.maps, strict=True):
            places[f"umap_{metric}"] = np.array(
                [_among(space.distances(state), fitted) for state in states]
            )
        return {
            f"{name}_{axis + 1}": place.reshape(-1, 2)[:, axis].astype(np.float64)
            for name, place in places.items()
            for axis in (0, 1)
        }


def _among(distances: Array, places: Array) -> Array:
    nearest = np.argsort(distances, kind="stable")[:_PLACING_NEIGHBOURS]
    return np.average(places[nearest], 0, 1 / (distances[nearest] + 1e-6))


def _umap(distances: Array, neighbours: int, min_distance: float) -> Array:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        from umap import UMAP

        reducer = UMAP(
            n_neighbors=min(neighbours, len(distances) - 1),
            min_dist=min_distance,
            metric="precomputed",
            init="random",
            random_state=0,
        )
        return reducer.fit_transform(distances)


def _search(distances: Array, labels: Array) -> tuple[int, float]:
    """Try settings at random, then the grid around the best of them."""
    from sklearn.linear_model import LogisticRegression

    def setting(cell: tuple[int, int]) -> tuple[int, float]:
        return _NEIGHBOUR_CHOICES[cell[0]], _MIN_DISTANCE_CHOICES[cell[1]]

    def accuracy(cell: tuple[int, int]) -> float:
        places = _umap(distances, *setting(cell))
        return LogisticRegression().fit(places, labels).score(places, labels)

    grid = list(product(range(len(_NEIGHBOUR_CHOICES)), range(len(_MIN_DISTANCE_CHOICES))))
    drawn = np.random.default_rng(0).choice(len(grid), _RANDOM_TRIES, replace=False)
    tried = {grid[number]: accuracy(grid[number]) for number in drawn}
    row, column = max(tried, key=tried.__getitem__)
    nearby = [cell for cell in grid if abs(cell[0] - row) + abs(cell[1] - column) == 1]
    tried |= {cell: accuracy(cell) for cell in nearby if cell not in tried}
    return setting(max(tried, key=tried.__getitem__))
