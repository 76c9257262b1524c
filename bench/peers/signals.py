"""Transforms, filters and solvers. PyTorch and CuPy call cuFFT, cuDNN and cuSOLVER for them."""

from functools import partial

import cupy
import torch
from fused import Forms
from signal_calls import call_of
from torch.nn import functional

# By default cuDNN would round float32 to 10 bits.
torch.backends.cudnn.allow_tf32 = False
SIGNAL_KERNELS = "fft ifft rfft irfft spectrogram convolve rolling solve inverse cholesky leastSquares eigh".split()


def transform(kernel: str, x: torch.Tensor, axes: int):
    run = getattr(torch.fft, kernel + ("2" if axes == 2 else ""))
    if kernel == "irfft":
        # We ignore these two imaginary parts, as NumPy does, but cuFFT needs them to be zeros.
        x[..., [0, -1], 1] = 0
    given = x if kernel == "rfft" else torch.view_as_complex(x)
    return partial(run, given) if kernel == "irfft" else lambda: torch.view_as_real(run(given))


def spectrogram(x: torch.Tensor, size: int, hop: int) -> list:
    window = torch.hann_window(size, dtype=x.dtype, device=x.device)
    return [
        lambda: torch.fft.rfft(x.unfold(-1, size, hop) * window).abs().square_(),
        lambda: torch.stft(x, size, hop, window=window, center=False, return_complex=True).abs().square_(),
    ]


def convolve(x: torch.Tensor, weights: torch.Tensor) -> list:
    """The weights have odd lengths."""
    rank = weights.dim()
    images, axes = x.view(-1, 1, *x.shape[-rank:]), tuple(range(-rank, 0))
    flipped, margins = weights.flip(axes)[None, None], [length // 2 for length in weights.shape]
    sizes = [1 << (length + margin - 1).bit_length() for length, margin in zip(x.shape[-rank:], margins)]
    kept = (..., *(slice(margin, margin + length) for length, margin in zip(x.shape[-rank:], margins)))

    def by_transform() -> torch.Tensor:
        return torch.fft.irfftn(torch.fft.rfftn(x, sizes, axes) * torch.fft.rfftn(weights, sizes, axes), sizes, axes)[kept]

    direct = partial(functional.conv2d if rank == 2 else functional.conv1d, images, flipped, padding=margins)
    is_cheap = x.numel() * weights.numel() < 2e10
    return is_cheap * [direct] + (weights.numel() > 100 or not is_cheap) * [by_transform]


def rolling(x: torch.Tensor, window: int, op: str) -> list:
    """These leave out the first results, which are NaN. PyTorch has no way to take a long maximum quickly."""
    if op == "max":
        return (x.numel() * window < 1e11) * [partial(functional.max_pool1d, x.view(-1, 1, x.shape[-1]), window, 1)]

    def by_totals() -> torch.Tensor:
        totals = functional.pad(x.cumsum(-1, dtype=torch.float64), (1, 0))
        return ((totals[..., window:] - totals[..., :-window]) / window).to(x.dtype)

    return [by_totals] + (window <= 100) * [partial(functional.avg_pool1d, x.view(-1, 1, x.shape[-1]), window, 1)]


def signal_calls(kernel: str, inputs: list, options: dict) -> list:
    """PyTorch's forms. Those that end in _ex don't wait to report a singular matrix."""
    x = inputs[0]
    match kernel:
        case "spectrogram":
            return spectrogram(x, options["size"], options["hop"])
        case "convolve":
            return convolve(*inputs)
        case "rolling":
            return rolling(x, options["window"], options["op"])
        case "solve":
            return [lambda: torch.linalg.solve_ex(*inputs)[0]]
        case "inverse":
            return [lambda: torch.linalg.inv_ex(x)[0]]
        case "cholesky":
            return [lambda: torch.linalg.cholesky_ex(x)[0]]
        case "leastSquares":
            return [lambda: torch.linalg.lstsq(x, inputs[1][..., None]).solution]
        case "eigh":
            return [lambda: torch.linalg.eigh(x)[0]]
    return [transform(kernel, x, options.get("axes", 1))]


def cupy_calls(kernel: str, inputs: list, options: dict) -> list:
    from cupyx.scipy import ndimage, signal

    x, *rest = map(cupy.asarray, inputs)
    match kernel:
        case "fft":
            return [partial(cupy.fft.fft2 if "axes" in options else cupy.fft.fft, x.view("c8")[..., 0])]
        case "rfft":
            return [partial(cupy.fft.rfft, x)]
        case "convolve":
            return [partial(ndimage.convolve, x, *rest, mode="constant"), partial(signal.oaconvolve, x, *rest, "same")]
        case "rolling":
            run = ndimage.maximum_filter1d if options["op"] == "max" else ndimage.uniform_filter1d
            return (options["window"] <= 100) * [partial(run, x, options["window"])]
        case "solve":
            return [partial(cupy.linalg.solve, x, rest[0][..., None])]
        case "cholesky" | "eigh":
            return [partial(getattr(cupy.linalg, kernel), x)]
    return []


def signal_forms(row: str) -> Forms:
    kernel, shapes, options = call_of(row)
    inputs = [torch.randn(shape, device="cuda") for shape in shapes]
    if kernel == "cholesky":
        inputs[0].diagonal(dim1=-2, dim2=-1).add_(4 * shapes[0][-1])
    if kernel in ("solve", "eigh", "leastSquares") and shapes[0][0] == 1:
        # Both have quicker ways for one matrix than for a batch of one.
        inputs = [tensor[0] for tensor in inputs]
    for peer, calls in ("PyTorch", signal_calls), ("CuPy", cupy_calls):
        for call in calls(kernel, inputs, options):
            yield peer, call
