import random

import pytest

from models.radar import Shape
from pipelines.radar import estimate, model


def examples(count, chance, site=str):
    dice = random.Random(1)
    for n in range(count):
        counts = {"steps": dice.randint(1, 40), "servers": dice.randint(0, 1)}
        shape = Shape(**dict.fromkeys(Shape.model_fields, 0) | counts)
        yield model.Example(site(n), shape, dice.random() < chance(n, shape))


def servers_break(n, shape):
    return 0.9 if shape.servers else 0.1


def test_the_model_is_used_where_it_beats_the_plain_estimate():
    pages = list(examples(300, servers_break))
    predict, trial = model.earned(pages)
    assert (trial.used, trial.held_out) == (True, 90)
    assert all(abs(predict(page.shape) - servers_break(0, page.shape)) < 0.15 for page in pages[:10])


def test_the_model_is_not_used_once_later_runs_stop_bearing_it_out():
    drifting = examples(300, lambda n, shape: servers_break(n, shape) if n < 210 else estimate.breaks(shape))
    predict, trial = model.earned(list(drifting))
    assert predict is None and trial.model_brier > trial.plain_brier


@pytest.mark.parametrize(("count", "site"), [(0, str), (90, str), (300, lambda n: str(n % 5))])
def test_no_model_is_fitted_on_few_runs_or_judged_on_the_sites_that_it_saw(count, site):
    predict, trial = model.earned(list(examples(count, servers_break, site)))
    assert (predict, trial.model_brier) == (None, None)
