"""Splits that keep related texts together, and the one out-of-fold routine."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from whowrote.arrays import Array
from whowrote.dataset import Dataset
from whowrote.errors import InputError
from whowrote.progress import track

_Fitted = TypeVar("_Fitted")
SOURCE_FOLDS = 4


class Fold(NamedTuple):
    """Row numbers to fit on, and row numbers to judge with that fit."""

    train: Array
    held: Array


def holding_out(data: Dataset, held: Array) -> Fold:
    """Hold out the marked rows, and train on no text that shares a group with one."""
    return Fold(np.flatnonzero(~np.isin(data.groups, data.groups[held])), np.flatnonzero(held))


def _deal(data: Dataset, units: Array, count: int) -> list[Fold]:
    """Deal whole units to folds, largest first, keeping each label evenly spread."""
    units = np.unique(units, return_inverse=True)[1]
    labels = np.unique(data.column("label"), return_inverse=True)[1]
    sizes = np.zeros((units.max() + 1, labels.max() + 1))
    np.add.at(sizes, (units, labels), 1)
    order = np.random.default_rng(0).permutation(len(sizes))
    loads, fold_of = np.zeros((count, sizes.shape[1])), np.zeros(len(sizes), np.int64)
    for unit in order[np.argsort(-sizes[order].sum(1), kind="stable")]:
        fold_of[unit] = np.argmin(loads @ sizes[unit] + 1e-9 * loads.sum(1))
        loads[fold_of[unit]] += sizes[unit]
    return [holding_out(data, fold_of[units] == number) for number in range(count)]


def by_group(data: Dataset, count: int = 5) -> list[Fold]:
    """Return folds that never part a group."""
    if (groups := len(np.unique(data.groups))) < count:
        raise InputError(
            f"{count} folds need at least {count} separate texts or groups; the data has {groups}."
        )
    return _deal(data, data.groups, count)


def by_source(data: Dataset) -> list[Fold]:
    """Return folds of whole sources, or of groups where there are too few sources for that."""
    sources, human = data.column("source"), data.column("label") == "human"
    if len(set(sources[human])) >= SOURCE_FOLDS and len(set(sources[~human])) > 1:
        folds = _deal(data, sources, SOURCE_FOLDS)
        if all(len(set(human[fold.train])) == 2 for fold in folds):
            return folds
    return by_group(data, SOURCE_FOLDS)


def without_sources(data: Dataset, sources: Collection[str]) -> Fold:
    """Return the fold that holds out the named sources."""
    known = data.column("source")
    if unknown := sorted(set(sources) - set(known)):
        raise InputError(f"The data has no source called {', '.join(unknown)}.")
    return holding_out(data, np.isin(known, list(sources)))


def out_of_fold(
    data: Dataset,
    folds: Sequence[Fold],
    fit: Callable[[Dataset], _Fitted],
    description: str = "Folds",
) -> Iterator[tuple[_Fitted, Dataset]]:
    """Yield, for each fold, what `fit` made of its training part, and its held-out part."""
    for fold in track(folds, description):
        yield fit(data.subset(fold.train)), data.subset(fold.held)
