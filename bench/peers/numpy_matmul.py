"""python3 numpy_matmul.py DTYPE ROWS DEPTH COLUMNS TRANSPOSED: the median milliseconds of five products on the CPU."""

import statistics
import sys
import timeit

import numpy

dtype, (rows, depth, columns, is_transposed) = sys.argv[1], map(int, sys.argv[2:])
random = numpy.random.default_rng()
a = random.random((depth, rows), dtype).T if is_transposed else random.random((rows, depth), dtype)
b = random.random((depth, columns), dtype)
out = a @ b
print(1000 * statistics.median(timeit.repeat(lambda: numpy.matmul(a, b, out=out), number=1, repeat=5)))
