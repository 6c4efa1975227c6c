import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from robot_neurocontrol.networks.comparison import Fnn, Wfm, Wnn
from robot_neurocontrol.networks.fel import FelNetwork
from robot_neurocontrol.networks.wfnn import PerSet, Wfnn

SETS = PerSet._fields
SHAPES = [(3, 3, 2), (1, 4, 1), (2, 1, 3), (4, 2, 2)]


def random_wfnn(inputs=3, wavelets=3, outputs=2, **options):
    rng = np.random.default_rng(1)
    return Wfnn(
        rng.normal(size=(outputs, inputs)),
        rng.normal(size=(outputs, wavelets**inputs)),
        rng.normal(size=(inputs, wavelets)),
        rng.uniform(0.7, 2, (inputs, wavelets)),
        **options,
    )


def finite_differences(function, weights, step=1e-6):
    slopes = np.zeros_like(weights)
    for index in np.ndindex(weights.shape):
        centre = weights[index]
        for sign in (1, -1):
            weights[index] = centre + sign * step
            slopes[index] += sign * function() / (2 * step)
        weights[index] = centre
    return slopes


def rules_written_out(net, x):
    """b_j and mu_j of Eq. 9, rule by rule."""
    z = np.array(list(itertools.product(*((x[:, None] - net.m) / net.d))))
    return np.prod(-z, axis=1), np.exp(-(z**2).sum(axis=1) / 2)


@pytest.mark.parametrize("mixing", [None, [[1, 0.5], [2, -1]]])
def test_fel_gradient_matches_finite_differences(mixing):
    rng = np.random.default_rng(0)
    net, x, error = FelNetwork(rng.normal(size=(2, 5)), mixing), rng.normal(size=5), [0.3, -2]
    slopes = finite_differences(lambda: net.forward(x) @ error, net.weights)
    assert net.gradient(x, error) == pytest.approx(slopes, abs=1e-7)


def test_fel_learns_planted_weights_and_only_its_connections():
    rng, planted = np.random.default_rng(0), np.array([[2.0, 0, -1], [0, 3, 0]])
    mixing = np.array([[1, 1], [1, -1]])
    net = FelNetwork(np.ones((2, 3)), mixing, connected=planted != 0)
    for x in rng.normal(size=(500, 3)):
        net.update(x, mixing @ planted @ x - net.forward(x), rate=0.05)
        assert not net.weights[planted == 0].any()
    assert net.weights == pytest.approx(planted)


@pytest.mark.parametrize("shape", SHAPES)
def test_wfnn_output_is_equation_9(shape):
    net, x = random_wfnn(*shape), np.linspace(-0.8, 1.1, shape[0])
    b, mu = rules_written_out(net, x)
    assert net.forward(x).output == pytest.approx(net.a @ x + net.omega @ (b * mu / mu.sum()))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("name", SETS)
def test_wfnn_gradients_match_finite_differences(shape, name):
    net, x = random_wfnn(*shape), np.linspace(-0.8, 1.1, shape[0])
    error = np.linspace(1.5, -0.4, shape[2])
    slopes = finite_differences(lambda: net.forward(x).output @ error, getattr(net, name))
    assert getattr(net.gradients(net.forward(x), error), name) == pytest.approx(slopes, abs=1e-7)


def test_wfnn_rates_are_equation_24():
    net, x, s = random_wfnn(), np.array([0.4, -1.3, 0.2]), np.array([1.0, 2.5])
    b, mu = rules_written_out(net, x)
    z, total = (x[:, None] - net.m) / net.d, mu.sum()
    slope = (total + 9) / (net.d.min() * total**2)
    rate_m = 1 / (2 * 9 * abs(net.omega).max() ** 2 * slope**2 * 2.5)
    rates = net.rates(net.forward(x), s)
    assert rates.a == pytest.approx(1 / (3 * 1.3**2 * s))
    assert rates.omega == pytest.approx(1 / (27**2 * abs(b).max() ** 2 * s))
    assert (rates.m, rates.d) == pytest.approx((rate_m, rate_m / abs(z).max() ** 4))
    assert net.size == 78


def test_wfnn_rates_are_scaled_then_capped_or_fixed():
    def rates(**options):
        net = random_wfnn(**options)
        return np.hstack(net.rates(net.forward([0.4, -1.3, 0.2]), [1, 2.5]))

    scale, cap = PerSet(2, 3, 5, 7), PerSet(1e-9, 2e-9, 3e-9, 4e-9)
    assert rates(scale=scale) == pytest.approx(rates() * [2, 2, 3, 3, 5, 7])
    assert list(rates(scale=scale, cap=cap)) == [1e-9, 1e-9, 2e-9, 2e-9, 3e-9, 4e-9]
    assert list(rates(fixed_rate=0.08)) == [0.08] * 6


def test_wfnn_update_of_an_earlier_pass_ignores_what_came_between():
    prompt, late = random_wfnn(), random_wfnn()
    x, error, s = np.array([0.4, -1.3, 0.2]), [0.5, -0.2], [1, 2]
    prompt.update(prompt.forward(x), error, s)
    seen = late.forward(x)
    x += 1
    late.update(late.forward(x), [3, 1], s)
    before = {name: getattr(late, name).copy() for name in SETS}
    late.update(seen, error, s)
    for name in SETS:
        step = getattr(prompt, name) - getattr(random_wfnn(), name)
        assert step.any()
        assert getattr(late, name) - before[name] == pytest.approx(step, abs=1e-14)


@given(st.lists(st.floats(-1e9, 1e9), min_size=3, max_size=3), st.booleans())
def test_wfnn_stays_finite_at_zero_and_far_from_its_centres(x, silent_rules):
    net = random_wfnn()
    net.omega *= not silent_rules
    with np.errstate(over="raise", invalid="raise", divide="raise"):
        net.update(net.forward(x), [0.5, -0.2], [1, 2])
        assert all(map(math.isfinite, net.forward(x).output))


def test_wfnn_refuses_weights_that_do_not_fit():
    with pytest.raises(ValueError, match="do not fit"):
        Wfnn(np.zeros((2, 3)), np.zeros((2, 9)), np.zeros((3, 3)), np.ones((3, 3)))


def random_comparison(kind):
    rng = np.random.default_rng(2)
    omega = rng.normal(size=(2, 64 if kind is Fnn else 4))
    m, d = rng.normal(size=(3, 4)), rng.uniform(0.7, 2, (3, 4))
    return kind(rng.normal(size=(2, 3)), omega, m, d, fixed_rate=0.1)


def test_comparison_outputs_are_their_formulas():
    x = np.array([0.4, -1.3, 0.2])
    fnn, wnn, wfm = map(random_comparison, (Fnn, Wnn, Wfm))
    _, mu = rules_written_out(fnn, x)
    assert fnn.forward(x).output == pytest.approx(fnn.omega @ mu / mu.sum())
    z = (x[:, None] - wnn.m) / wnn.d
    b, mu = np.prod(-z, axis=0), np.exp(-(z**2).sum(axis=0) / 2)
    assert wnn.forward(x).output == pytest.approx(wnn.a @ x + wnn.omega @ (b * mu))
    assert wfm.forward(x).output == pytest.approx(wfm.omega @ (b * mu) / mu.sum())


@pytest.mark.parametrize("kind", [Fnn, Wnn, Wfm])
@pytest.mark.parametrize("name", SETS)
def test_comparison_updates_follow_finite_differences(kind, name):
    net, x, error = random_comparison(kind), [0.4, -1.3, 0.2], [1.5, -0.4]
    slopes = finite_differences(lambda: net.forward(x).output @ error, getattr(net, name))
    expected = getattr(net, name) + 0.1 * slopes * (name in kind.learns)
    net.update(net.forward(x), error, [1, 1])
    assert getattr(net, name) == pytest.approx(expected, abs=1e-7)
