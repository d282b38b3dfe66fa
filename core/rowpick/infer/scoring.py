"""Scores made of named features and the weights in `weights.toml`, and rankings that say why."""

import logging
import math
import tomllib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TypeAlias, TypeVar

T = TypeVar("T")
Features: TypeAlias = Mapping[str, float]
"""What a scorer has seen of one candidate, by name. A feature that holds or not is 1 or 0."""

_EXPLAINED = 3
_log = logging.getLogger(__name__)


class Weights:
    """One group of the table. Each weight is an attribute, and is read anew at every use."""

    def __init__(self, values: dict[str, float]) -> None:
        self.__dict__ = values

    def __getattr__(self, name: str) -> float:
        raise AttributeError(f"weights.toml has no {name} beside {', '.join(vars(self))}")

    def __getitem__(self, name: str) -> float:
        return float(getattr(self, name))

    def score(self, features: Features) -> float:
        """Add up the features, each times its weight."""
        weights, total = self.__dict__, 0.0
        for name, value in features.items():
            if value and weights[name]:
                total += weights[name] * value
        return total

    def rank(
        self, items: Iterable[T], features_of: Callable[[T], Features], what: str = ""
    ) -> dict[T, float]:
        """Give each item's score, best first. With `what`, the log explains the best few."""
        features = {item: features_of(item) for item in items}
        scores = {item: self.score(each) for item, each in features.items()}
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)
        if what and _log.isEnabledFor(logging.DEBUG):
            for place, item in enumerate(ranked[:_EXPLAINED], 1):
                shares = (f"{n} {self[n] * v:+.2f}" for n, v in features[item].items() if v)
                why = f"scores {scores[item]:.2f} ({', '.join(shares)})"
                _log.debug("%s, choice %d: %s %s", what, place, item, why)
        return {item: scores[item] for item in ranked}


_TABLE = tomllib.loads(Path(__file__).with_name("weights.toml").read_text("utf-8"))
THRESHOLDS = Weights(_TABLE.pop("thresholds"))
WEIGHTS = {f"{scale}.{n}": Weights(each) for scale in _TABLE for n, each in _TABLE[scale].items()}


def ln(amount: float) -> float:
    """Turn an amount into a feature on the scale of points, where having none rules out."""
    return math.log(amount) if amount > 0 else -math.inf


def is_most(part: float, whole: float) -> bool:
    return part > THRESHOLDS.most * whole
