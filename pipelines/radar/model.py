"""A calibrated model of the chance of a break. It is used only while it beats the plain estimate."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from models.radar import Shape, Trial
from pipelines.radar import estimate

ENOUGH_PAGES, ENOUGH_HELD_OUT, ENOUGH_OF_EACH = 100, 20, 5
EARLIER = 0.7

Predict = Callable[[Shape], float]


@dataclass(frozen=True)
class Example:
    site: str
    shape: Shape
    broke: bool


def earned(examples: Sequence[Example]) -> tuple[Predict | None, Trial]:
    """`examples` are oldest first, one for each page."""
    cut = int(len(examples) * EARLIER)
    earlier, seen = examples[:cut], {example.site for example in examples[:cut]}
    later = [example for example in examples[cut:] if example.site not in seen]
    if (
        len(examples) < ENOUGH_PAGES
        or len(later) < ENOUGH_HELD_OUT
        or min(_rarer(earlier), _rarer(later)) < ENOUGH_OF_EACH
    ):
        return None, Trial(pages=len(examples), held_out=len(later))
    ours = _brier(_chances(_fitted(earlier), [example.shape for example in later]), later)
    plain = _brier([estimate.breaks(example.shape) for example in later], later)
    trial = Trial(pages=len(examples), held_out=len(later), model_brier=ours, plain_brier=plain, used=ours < plain)
    if not trial.used:
        return None, trial
    model = _fitted(examples)
    return lambda shape: _chances(model, [shape])[0], trial


def _rarer(examples: Sequence[Example]) -> int:
    broke = sum(example.broke for example in examples)
    return min(broke, len(examples) - broke)


def _fitted(examples: Sequence[Example]) -> Any:
    import numpy as np
    from sklearn.calibration import CalibratedClassifierCV
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer, StandardScaler

    linear = make_pipeline(FunctionTransformer(np.log1p), StandardScaler(), LogisticRegression())
    model = CalibratedClassifierCV(linear, method="sigmoid", cv=ENOUGH_OF_EACH)
    return model.fit(_matrix([example.shape for example in examples]), [example.broke for example in examples])


def _matrix(shapes: Sequence[Shape]) -> list[list[int]]:
    return [[count for _, count in shape] for shape in shapes]


def _chances(model: Any, shapes: Sequence[Shape]) -> list[float]:
    return [float(chance) for chance in model.predict_proba(_matrix(shapes))[:, 1]]


def _brier(chances: Sequence[float], examples: Sequence[Example]) -> float:
    return sum((chance - example.broke) ** 2 for chance, example in zip(chances, examples, strict=True)) / len(examples)
