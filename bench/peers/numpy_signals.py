"""python3 numpy_signals.py ID: the median milliseconds of a call on the CPU, in the faster of NumPy's and SciPy's forms."""

import statistics
import sys
import timeit

import numpy
from scipy import fft, linalg, ndimage, signal
from signal_calls import call_of

kernel, shapes, options = call_of(sys.argv[1])
x, *rest = (numpy.random.default_rng(seed).standard_normal(shape, "f4") for seed, shape in enumerate(shapes))
y = rest[0] if rest else None
if kernel == "cholesky":
    x += 4 * x.shape[-1] * numpy.eye(x.shape[-1], dtype="f4")


def spectrogram():
    frames = numpy.lib.stride_tricks.sliding_window_view(x, options["size"])[:: options["hop"]]
    return abs(fft.rfft(frames * signal.get_window("hann", options["size"]).astype("f4"), workers=-1)) ** 2


forms = {
    "fft": [lambda: fft.fft(x.view("c8")[..., 0], workers=-1)],
    "spectrogram": [spectrogram],
    "convolve": [lambda: ndimage.convolve(x, y, mode="constant"), lambda: signal.convolve(x, y, "same")],
    "rolling": [lambda: ndimage.maximum_filter1d(x, options["window"])],
    "solve": [lambda: numpy.linalg.solve(x, y[..., None])] + (len(x) == 1) * [lambda: linalg.solve(x[0], y[0])],
    "cholesky": [lambda: numpy.linalg.cholesky(x)],
    "eigh": [lambda: numpy.linalg.eigh(x)] + (len(x) == 1) * [lambda: linalg.eigh(x[0], driver="evd")],
    "leastSquares": [lambda: linalg.lstsq(x[0], y[0]), lambda: linalg.lstsq(x[0], y[0], lapack_driver="gelsy")],
}[kernel]
print(1000 * min(statistics.median(timeit.repeat(form, number=1, repeat=5)) for form in forms))
