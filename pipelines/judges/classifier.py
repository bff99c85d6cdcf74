"""A small model of whose fault an error is, trained anew in each process from data."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline, make_union

from models.run import Diagnosis, Precedent
from pipelines.quickstart.signature import signature

SHIPPED = Path(__file__).with_name("data") / "errors.jsonl"
MAX_OWN_ROWS = 5000


@cache
def shipped() -> list[dict[str, str]]:
    return [json.loads(line) for line in SHIPPED.read_text("utf-8").splitlines()]


def trained(errors: Sequence[str], classes: Sequence[str]) -> Any:
    words = TfidfVectorizer(preprocessor=_plain, ngram_range=(1, 2), sublinear_tf=True)
    letters = TfidfVectorizer(preprocessor=_plain, analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True)
    return make_pipeline(make_union(words, letters), LogisticRegression(C=30, max_iter=500)).fit(errors, classes)


def classify(error: str, own: Sequence[Precedent]) -> Diagnosis:
    """`own` are the user's proven repairs and answers, which join the shipped rows."""
    rows = [(row["error"], row["class"]) for row in shipped()]
    rows += [(precedent.error, precedent.class_) for precedent in own[-MAX_OWN_ROWS:]]
    model = trained(*zip(*rows, strict=True))
    confidence, class_ = max(zip(model.predict_proba([error])[0], model.classes_, strict=True))
    reason = f"The error is most like those of the class {class_}."
    found = {"class": str(class_), "confidence": round(float(confidence), 2)}
    return Diagnosis.model_validate(found | {"judged_by": "classifier", "reason": reason})


def _plain(error: str) -> str:
    return signature(error).lower()
