"""The models that requests may choose from. A request can never name a folder."""

from contextlib import suppress
from threading import Lock

from whowrote import store
from whowrote.detector import Detector
from whowrote.errors import UsageError

_RATES = (0.001, 0.005, 0.01, 0.02, 0.05)
# `deep` downloads models, so only whoever starts the server may choose it.
_ALWAYS_OFFERED = ("default", "fast")


class Detectors:
    """The detector that the server was started with, and the shipped ones beside it."""

    def __init__(self, source: str, first: Detector) -> None:
        self.first, self._source = first, source
        name = source if source in store.SHIPPED_NAMES else "custom"
        self.names = list(dict.fromkeys([name, *_ALWAYS_OFFERED]))
        self._models = {name: first.model}
        self._loading = Lock()

    def choose(self, name: str | None, rate: float | None, ignore: str = "") -> Detector:
        """Return a detector; None means what the server was started with."""
        name = name or self.names[0]
        if name not in self.names:
            raise UsageError(f"This server's models are: {', '.join(self.names)}.")
        if name not in self._models:
            with self._loading:
                self._models[name] = self._models.get(name) or store.load(name)
        rate = self.first.false_positive_rate if rate is None else rate
        return Detector(self._models[name], false_positive_rate=rate, ignore=ignore)

    def source(self, name: str | None) -> str:
        """Return the name or folder from which another process can load a chosen model."""
        return name if name in self.names[1:] else self._source

    def rates(self) -> list[float]:
        """Return the usual rates that the first model can promise."""
        rates = {self.first.false_positive_rate}
        for rate in _RATES:
            with suppress(UsageError):
                rates.add(self.choose(None, rate).false_positive_rate)
        return sorted(rates)
