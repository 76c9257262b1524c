"""python3 scipy_cases.py make|judge FOLDER KERNEL SEED INDEX...: draws seeded calls, or judges the results that were saved for them."""

import json
import sys
from pathlib import Path

import numpy as np
from scipy import fft, linalg, ndimage, signal

EDGES = {"zeros": "constant", "nearest": "edge", "reflect": "symmetric", "mirror": "reflect", "wrap": "wrap"}
# One length for each way through the code: single steps, odd radices, a prime's own pass, a convolution, and several passes.
LENGTHS = [1, 2, 16, 1000, 31 * 6, 101, 37 * 8, 1009, 8192, 3**9]


def between(random, least, most):
    return int(round(least * (most / least) ** random.random()))


def relative(actual, wanted):
    return float(np.linalg.norm((actual - wanted).astype("c16").ravel()) / (np.linalg.norm(wanted.astype("c16").ravel()) or 1))


def as_complex(x):
    return x[..., 0] + 1j * x[..., 1].astype(np.result_type(x, "c8"))


def transform(kernel, random, dtype, index):
    n = LENGTHS[index // 2] if index < 2 * len(LENGTHS) else between(random, 2, 70_000)
    outer = [between(random, 2, 200)] * (index % 5 == 4 and n < 2000)
    given = between(random, 1, 2 * n) if index % 7 == 6 else n // 2 + 1 if kernel == "irfft" else n
    shape = [max(1, 3000 // (n * max(outer, default=1))), *outer, given] + [2] * (kernel != "rfft")
    x = random.standard_normal(shape).astype(dtype)

    def judge(out):
        name, size = (kernel + "2", {"s": [*outer, n]}) if outer else (kernel, {"n": n})
        values = x if kernel == "rfft" else as_complex(x)
        wanted = getattr(fft, name)(values.astype(np.result_type(values, np.longdouble)), **size)
        # SciPy has NumPy's code. NumPy itself would compute float32 in float64, and only round the result.
        theirs = relative(getattr(fft, name)(values, **size), wanted)
        return relative(out if kernel == "irfft" else as_complex(out), wanted), 2 * max(theirs, np.finfo(dtype).eps / 4)

    return [x], {"n": n, "axes": 1 + len(outer)}, judge


def spectrogram(_, random, dtype, index):
    size, window = between(random, 2, 20_000), ["hann", "hamming", "blackman", "rectangular"][index // 2 % 4]
    hop = between(random, max(1, size // 8), 2 * size)
    x = random.standard_normal([2, size + between(random, 1, 6 * size)]).astype(dtype)
    frames = np.lib.stride_tricks.sliding_window_view(x.astype("f8"), size, -1)[:, ::hop]
    wanted = abs(fft.rfft(frames * signal.get_window(window, size))) ** 2
    return [x], {"size": size, "hop": hop, "window": window}, lambda out: (relative(out, wanted), 8 * np.finfo(dtype).eps)


def convolve(_, random, dtype, index):
    rank, edge, mode = 1 + index // 2 % 2, list(EDGES)[index % 5], ["same", "full", "valid"][index % 3]
    taps = [between(random, 1, 3000 if rank == 1 else 60) for _ in range(rank)]
    lengths = [between(random, tap if mode == "valid" else 1, 20_000 if rank == 1 else 200) for tap in taps]
    channels = [3] * (index % 4 == 3)
    x, weights = (random.standard_normal(shape).astype(dtype) for shape in ([2, *lengths, *channels], taps))
    margins = [{"same": (tap // 2, (tap - 1) // 2), "full": (tap - 1, tap - 1), "valid": (0, 0)}[mode] for tap in taps]
    padded = np.pad(x.astype("f8"), [(0, 0), *margins] + [(0, 0)] * len(channels), EDGES[edge])
    wide = weights.astype("f8").reshape([1, *taps] + [1] * len(channels))
    wanted = signal.convolve(padded, wide, "valid", "direct")
    # This holds the padding above to SciPy's own meaning of the options.
    if edge == "zeros":
        assert np.allclose(wanted, signal.convolve(x.astype("f8"), wide, mode))
    elif mode == "same" and all(tap % 2 and tap < length for tap, length in zip(taps, lengths)):
        assert np.allclose(wanted, ndimage.convolve(x.astype("f8"), wide, mode=edge))
    limit = (8 + weights.size**0.5 / 2) * np.finfo(dtype).eps
    return [x, weights], {"mode": mode, "edge": edge, "axis": 1}, lambda out: (relative(out, wanted), limit)


def rolling(_, random, dtype, index):
    op, window = ["sum", "mean", "min", "max", "std"][index % 5], between(random, 2, 5000)
    inner = between(random, 2, 40) if index % 3 == 2 else 1
    x = (1000 + random.standard_normal([2, window + between(random, 1, 3000 // inner), inner])).astype(dtype)
    x[1, random.integers(x.shape[1]), 0] = np.nan
    windows = np.lib.stride_tricks.sliding_window_view(x.astype(np.longdouble), window, 1)
    wanted = np.pad(getattr(np, op)(windows, -1), [(0, 0), (window - 1, 0), (0, 0)], constant_values=np.nan)

    def judge(out):
        assert (np.isnan(out) == np.isnan(wanted)).all()
        return relative(np.nan_to_num(out), np.nan_to_num(wanted)), {"min": 0, "max": 0, "std": 32}.get(op, 4) * np.finfo(dtype).eps

    return [x], {"window": window, "op": op, "axis": 1}, judge


def matrices(random, dtype, rows, columns, is_symmetric=False):
    """Their condition numbers run from 1 to a hundredth of what the dtype can tell from singular."""
    left, right = (np.linalg.qr(random.standard_normal([length, columns]))[0] for length in (rows, columns))
    spectra = [np.geomspace(1, least, columns) for least in (1, 1e-2, 100 * np.finfo(dtype).eps)]
    return np.array([(left * spectrum) @ (left if is_symmetric else right).T for spectrum in spectra]).astype(dtype)


def norms(x):
    return np.linalg.norm(x.astype("f8"), axis=(-2, -1))


def product(a, b):
    return a.astype(np.longdouble) @ b


def solver(kernel, random, dtype, index):
    """A stable method gives the exact answer for matrices within a few roundings of the given ones."""
    n, eps = [1, 2, 3, 32, 33][index // 2] if index < 10 else between(random, 4, 200), np.finfo(dtype).eps
    a = matrices(random, dtype, n, n, kernel in ("cholesky", "eigh"))
    limit = (4 + n**0.5) * eps
    if kernel == "cholesky":
        return [a], {}, lambda out: (max(norms(product(np.tril(out), out.swapaxes(1, 2)) - a) / norms(a)), limit)
    if kernel == "eigh":
        turn = np.linalg.qr(random.standard_normal([n, n]))[0]
        special = [(turn * (np.arange(n) % 3 - 1)) @ turn.T, np.ones([n, n]), np.eye(n, k=-1), linalg.hilbert(n) * 1e30]
        a = np.concatenate([a, special]).astype(dtype)
        whole = np.tril(a) + np.tril(a, -1).swapaxes(1, 2)

        def judge(values, vectors):
            sizes = np.maximum(norms(whole), 1e-300)
            errors = [
                norms(product(whole, vectors) - vectors * values[:, None]) / sizes,
                norms(product(vectors, vectors.swapaxes(1, 2)) - np.eye(n)) / n**0.5,
                np.linalg.norm(values - np.linalg.eigvalsh(whole.astype("f8")), axis=1) / sizes,
            ]
            return np.max(errors), 3 * limit

        return [a], {}, judge
    b = random.standard_normal([3, n, between(random, 1, 70)]).astype(dtype)
    sides = b if kernel == "solve" else np.eye(n)
    return [a, b][: 1 + (kernel == "solve")], {}, lambda out: (max(norms(product(a, out) - sides) / norms(a) / norms(out)), limit)


def least_squares(_, random, dtype, index):
    n = between(random, 1, 70)
    rows, sides = between(random, n, 3000), 520 if index == 5 else between(random, 1, 3)
    a = matrices(random, dtype, rows, n)
    b = (a @ random.standard_normal([3, n, sides]) + 1e-3 * random.standard_normal([3, rows, sides]) / rows**0.5).astype(dtype)

    def judge(out):
        # At the solution, the residual is at right angles to the columns.
        residual = product(a, out) - b
        angles = norms(product(a.swapaxes(1, 2), residual)) / norms(a) / (norms(a) * norms(out) + norms(b))
        # The second is well conditioned, so that its solution itself can be compared.
        return max(*angles, relative(out[1], linalg.lstsq(a[1].astype("f8"), b[1])[0]) / 100), (4 + n**0.5) * np.finfo(dtype).eps

    return [a, b], {}, judge


DRAWS = {
    **dict.fromkeys(["fft", "ifft", "rfft", "irfft"], transform),
    **dict.fromkeys(["solve", "inverse", "cholesky", "eigh"], solver),
    **{"spectrogram": spectrogram, "convolve": convolve, "rolling": rolling, "leastSquares": least_squares},
}

action, folder, kernel, seed, *indices = sys.argv[1], Path(sys.argv[2]), sys.argv[3], *map(int, sys.argv[4:])
answers = []
for index in indices:
    inputs, options, judge = DRAWS[kernel](kernel, np.random.default_rng([seed, index]), ["f4", "f8"][index % 2], index)
    if action == "make":
        for position, x in enumerate(inputs):
            np.save(folder / f"{index}-in-{position}.npy", x)
        answers.append({"inputs": len(inputs), "options": options})
        continue
    error, limit = judge(*(np.load(file) for file in sorted(folder.glob(f"{index}-out-*"))))
    if not error <= limit:
        answers.append(f"{[x.shape for x in inputs]} {inputs[0].dtype} {options}: the error is {error}, and the limit {limit}")
print(json.dumps(answers))
