"""Operations on arrays that kernels or hand-kept buffers do."""

import numpy as np
import pytest

from tagbridge.runtime.arrays import Numbering, joined


@pytest.mark.parametrize("distinct", [0, 1, 2048, 2049, 40_000])
def test_keys_are_numbered_by_first_use_as_the_table_grows(distinct):
    keys = np.random.default_rng(0).permutation(np.arange(distinct).repeat(2))
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys.tolist()))}
    table = Numbering(keys)
    assert table.numbers.tolist() == [numbers[key] for key in keys.tolist()]
    assert table.keys.tolist() == keys[table.firsts].tolist() == list(numbers)
    assert table.find(np.array([*numbers, distinct])).tolist() == [*range(1, distinct + 1), 0]


@pytest.mark.parametrize("room", [0, 4, 100])
def test_columns_are_joined_whatever_the_guess(room):
    parts = [(np.arange(size), np.ones(size + 1)) for size in (3, 0, 9)]
    counts, ones = joined(parts, room, np.int32, np.float32)
    assert (counts.tolist(), counts.dtype) == ([*range(3), *range(9)], np.int32)
    assert ones.tolist() == [1] * 15
