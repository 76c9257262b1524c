"""Random shapes and arrays. NumPy has no bfloat16, so one is a float32 array of values that it holds exactly."""

from dataclasses import dataclass

import numpy as np

INTEGERS = ["int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"]
FLOATS = ["float16", "bfloat16", "float32", "float64"]
NUMBERS = INTEGERS + FLOATS
ALL = ["bool"] + NUMBERS


@dataclass
class Array:
    data: np.ndarray
    dtype: str
    # For an expected result: the error allowed, in epsilons of the value, and on top of that.
    epsilons: float = 0
    absolute: float = 0


def held(values, dtype):
    if dtype != "bfloat16":
        return Array(np.asarray(values).astype(dtype), dtype)
    bits = np.asarray(values).astype("float32").view("uint32") & np.uint32(0xFFFF0000)
    return Array(np.asarray(bits).view("float32"), dtype)


def sum_dtype(dtype):
    return "uint64" if dtype.startswith("u") else "int64" if dtype not in FLOATS else mean_dtype(dtype)


def mean_dtype(dtype):
    return "float32" if dtype in ("float16", "bfloat16", "float32") else "float64"


class Draw:
    def __init__(self, seed, most):
        self.random = np.random.default_rng(seed)
        self.most = most

    def pick(self, *choices):
        return choices[self.random.integers(len(choices))]

    def integer(self, low, high):
        return int(self.random.integers(low, high + 1))

    def length(self, most):
        """As often small as large, and often a round number."""
        length = int(np.exp(self.random.uniform(0, np.log(max(most, 1) + 1))))
        return length // 8 * 8 if length > 8 and self.pick(0, 0, 1) else length

    def shape(self, least_rank=1, most_rank=4):
        room = self.pick(self.length(self.most), self.most)
        lengths = []
        for _ in range(self.integer(least_rank, most_rank) - 1):
            lengths.append(self.length(room // max(1, int(np.prod(lengths)))))
        lengths.append(max(1, room // int(np.prod(lengths))))
        return [int(length) for length in self.random.permutation(lengths)]

    def array(self, dtype, shape, nans=0.0):
        if dtype == "bool":
            return held(self.random.random(shape) < self.pick(0, 0.01, 0.5, 0.5, 1), dtype)
        if dtype in INTEGERS:
            return held(self.random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True), dtype)
        return held(np.where(self.random.random(shape) < nans, np.nan, self.random.normal(0, 3, shape)), dtype)

    def keys(self, dtype, rows):
        """From one to all distinct, sparse or dense, and sometimes with one key in nine rows of ten."""
        count = self.pick(1, 3, 300, 10_000, 17_000, rows)
        pool = self.array(dtype, count, 0.01).data if self.pick(0, 1, 1) else held(np.arange(count) % 60_000, dtype).data
        is_common = self.random.random(rows) < self.pick(0, 0, 0.9)
        return Array(pool[np.where(is_common, 0, self.random.integers(count, size=rows))], dtype)
