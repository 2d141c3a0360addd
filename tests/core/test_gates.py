import itertools

import numpy as np
from numpy.testing import assert_allclose

from bngui.core.gates import noisy_max


def test_against_every_way_the_causes_can_act():
    rng = np.random.default_rng(0)
    first, second, leak = (rng.dirichlet(np.ones(3), size) for size in (2, 4, None))
    expected = np.zeros((2, 4, 3))
    for a, b, c in itertools.product(range(3), repeat=3):
        expected[..., max(a, b, c)] += np.outer(first[:, a], second[:, b]) * leak[c]
    assert_allclose(noisy_max([first, second], leak), expected)
