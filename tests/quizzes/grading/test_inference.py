import json
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm
from pydantic import ValidationError

from tests.quizzes.grading.helpers import FOUR, HOURS, PLANE, UNTIDY, fit, outcome, outcomes
from tests.support.needs import need_variable

SURE = ["residual_sd", "slope_se", "slope_t", "slope_low", "slope_high"]


def list_keys(kind):
    return [float(value) for value in kind.problem.coefficients]


@pytest.mark.parametrize("model", ["line", "through_origin"])
@pytest.mark.parametrize("data", [FOUR, HOURS, UNTIDY])
def test_the_keys_agree_with_statsmodels(data, model):
    x = np.array(data["x"], float)
    theirs = sm.OLS(data["y"], sm.add_constant(x) if model == "line" else x).fit()
    kind = fit(data, model=model, ask=["correlation", *SURE], confidence="0.9")
    expected = [np.corrcoef(x, data["y"])[0, 1], theirs.scale**0.5, theirs.bse[-1]]
    expected += [theirs.tvalues[-1], *theirs.conf_int(0.1)[-1]]
    found = [float(kind.problem.key(name)) for name in ("r", *SURE)]
    assert found == pytest.approx(expected, rel=1e-11)
    assert kind.mark(dict(zip(kind.parts, (f"{v:.4g}" for v in expected), strict=True))).correct
    assert "confidence level is 90%" in kind.show("").given_html
    assert "middle 90%" in kind.write_solution(None)


def test_the_residual_sd_is_nists_certified_one():
    folder = Path(need_variable("REFERENCE_DATA", "NIST's regression sets"), "regression")
    sets = [json.loads(path.read_text()) for path in folder.glob("nist_*.json")]
    assert len(sets) == 11
    for item in sets:
        degree = {"degree": item["degree"]} if item["model"] == "polynomial" else {}
        data = {"x": item["x"], "y": item["y"]}
        kind = fit(data, model=item["model"], ask="residual_sd", **degree)
        certified = float(item["certified"]["residual_sd"])
        assert float(kind.problem.key("residual_sd")) == pytest.approx(certified, 1e-13, 1e-30)


def test_inference_follows_through_and_excuses_a_tables_rounding():
    kind = fit(HOURS, ask=["slope", "slope_se", "slope_t", "slope_low"])
    # The standard error is 1.1547, and t* is 3.1824.
    assert set(
        outcomes(kind, slope="9", slope_se="1.2", slope_t="7.5", slope_low="5.18").values()
    ) == {"right"}
    assert outcomes(kind, slope="9", slope_se="3.6", slope_t="2.5", slope_low="-2.457") == {
        "slope": "right",
        "slope_se": "wrong",
        "slope_t": "follow_through",
        "slope_low": "follow_through",
    }
    low = fit(HOURS, ask="slope_low")
    assert outcome(low, slope_low=f"{9 - 3.18 * 1.15:.3f}") == "rounded_early"
    assert outcome(low, slope_low="4.4") == "wrong"


def test_a_rounded_correlation_carries_into_r_squared():
    kind = fit(HOURS, ask=["correlation", "r_squared"])
    assert set(outcomes(kind, correlation="0.98", r_squared="0.9604").values()) == {"right"}
    assert outcomes(kind, correlation="0.5", r_squared="0.25")["r_squared"] == "follow_through"
    assert "Sum" in fit(HOURS, ask="correlation").write_solution(None)


@pytest.mark.parametrize(
    ("settings", "typed", "mistake"),
    [
        ({"ask": "residual_sd"}, "2.828", "degrees_of_freedom"),
        ({"ask": "slope_high"}, "11.26", "z_for_t"),
        ({"ask": "slope_high"}, "11.72", "one_tail_for_two"),
        ({"ask": "covariance", "divisor": "n-1"}, "18", "n_for_n_minus_one"),
        ({"ask": "slope", "ridge": 2}, "9", "no_penalty"),
        ({"ask": "slope", "ridge": 2}, "4.5", "penalty_on_mean"),
    ],
)
def test_the_usual_mistakes_are_named(settings, typed, mistake):
    assert outcome(fit(HOURS, **settings), **{settings["ask"]: typed}) == mistake


def test_the_sample_divisor_changes_the_spreads_and_carries_into_the_slope():
    kind = fit(HOURS, divisor="n-1", ask=["covariance", "variance_x", "baseline_mse", "slope"])
    right = {"covariance": "22.5", "variance_x": "2.5", "baseline_mse": "170", "slope": "9"}
    assert kind.model_response() == right
    slipped = outcomes(kind, **right | {"covariance": "30", "slope": "12"})
    assert (slipped["covariance"], slipped["slope"]) == ("wrong", "follow_through")
    assert "one less than" in kind.show("").given_html


@pytest.mark.parametrize(
    ("data", "settings"),
    [
        (UNTIDY, {}),
        (UNTIDY, {"model": "through_origin"}),
        ({"x": ["0.5", "1.25", "3", "4"], "y": [1, 4, 2, 9]}, {"model": "polynomial", "degree": 2}),
        (PLANE, {"model": "linear"}),
        ({"x": [3, 3, 3], "y": [1, 2, 6]}, {}),
    ],
)
def test_ridge_solves_the_penalised_normal_equations(data, settings):
    kind = fit(data, ridge="0.7", ask=["coefficients", "mse", "r_squared"], **settings)
    x, y = np.array(data["x"], float).reshape(len(data["y"]), -1), np.array(data["y"], float)
    has_intercept = settings.get("model") != "through_origin"
    terms = np.hstack([x**power for power in range(1, settings.get("degree", 1) + 1)])
    terms = sm.add_constant(terms, has_constant="add") if has_intercept else terms
    penalty = np.diag([0.0] * has_intercept + [0.7] * (terms.shape[1] - has_intercept))
    weights = np.linalg.solve(terms.T @ terms + penalty, terms.T @ y)
    assert list_keys(kind)[not has_intercept :] == pytest.approx(weights, abs=1e-10)
    assert float(kind.problem.key("mse")) == pytest.approx(np.mean((terms @ weights - y) ** 2))
    assert kind.mark(kind.model_response()).correct
    far = {"coefficients": ["1234.5"] * len(weights), "mse": "987.6", "r_squared": "55.5"}
    assert kind.mark(far).score == 0
    assert "λ" in kind.write_solution(None)
    assert "Both are 0" not in kind.write_solution(None)


@pytest.mark.parametrize("settings", [{"ask": SURE}, {"ridge": 1}])
def test_fresh_numbers_work_with_them(settings):
    pool = fit(HOURS, fresh=True, **settings).draw_variants("seed")
    assert len(pool) >= 12
    for changes in pool[::10]:
        kind = fit(**settings | changes)
        assert kind.mark(kind.model_response()).correct


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"ask": "slope_se", "ridge": 1}, "rules out"),
        ({"ask": "slope_se", "data": {"x": [1, 2], "y": [1, 3]}}, "more points"),
        ({"ask": "slope_t", "data": {"x": [1, 2, 3], "y": [2, 4, 6]}}, "t is infinite"),
        ({"ask": "correlation", "data": {"x": [1, 2, 3], "y": [2, 2, 2]}}, "never varies"),
        ({"ask": "slope_se", "data": PLANE, "model": "linear"}, "has no `slope_se`"),
        ({"ridge": -1}, "from 0"),
        ({"confidence": 95}, "such as 0.95"),
    ],
)
def test_what_has_no_value_is_refused_with_its_cause(settings, words):
    with pytest.raises(ValidationError, match=words):
        fit(**settings)
