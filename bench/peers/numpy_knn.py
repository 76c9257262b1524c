"""python3 numpy_knn.py ROWS DIMENSION QUERIES K: the median milliseconds of three searches by distance on the CPU."""

import statistics
import sys
import timeit

import numpy

rows, dimension, count, k = map(int, sys.argv[1:])
random = numpy.random.default_rng()
vectors, queries = (random.standard_normal((length, dimension), "float32") for length in (rows, count))
# The scores of one block of queries take at most 256 MiB.
block = max(1, 2**26 // rows)


def search() -> None:
    halves = numpy.einsum("ij,ij->i", vectors, vectors) / 2
    for first in range(0, count, block):
        costs = queries[first : first + block] @ vectors.T
        numpy.subtract(halves, costs, out=costs)
        costs.argmin(1) if k == 1 else numpy.argpartition(costs, k, 1)


print(1000 * statistics.median(timeit.repeat(search, number=1, repeat=3)))
