"""The peers' side of the jit and module rows: torch.compile, and CuPy's own kernel classes."""

import math
import random
from collections.abc import Callable, Iterator
from functools import partial

import cupy
import torch

Forms = Iterator[tuple[str, Callable[[], object]]]

compiled = partial(torch.compile, dynamic=False)


def uniform(length: int, low: float = 0, high: float = 1) -> torch.Tensor:
    return torch.empty(length, device="cuda").uniform_(low, high)


def elementwise(inputs: str, body: str, output: str = "float32 z") -> cupy.ElementwiseKernel:
    return cupy.ElementwiseKernel(inputs, output, body, "fused")


def formula(length: int) -> Forms:
    a, b = uniform(length), uniform(length)
    yield "PyTorch", partial(compiled(lambda a, b: a * b + torch.sin(a)), a, b)
    yield "PyTorch", lambda: torch.addcmul(torch.sin(a), a, b)
    kernel = elementwise("float32 a, float32 b", "z = a * b + sinf(a)")
    yield "CuPy", partial(kernel, *map(cupy.asarray, (a, b, torch.empty_like(a))))


def squared_differences() -> Forms:
    a, b = uniform(2**28), uniform(2**28)
    yield "PyTorch", partial(compiled(lambda a, b: ((a - b) ** 2).sum()), a, b)
    ca, cb = map(cupy.asarray, (a, b))
    kernel = elementwise("float32 a, float32 b", "z = (a - b) * (a - b)")
    # CuPy's ReductionKernel gives a whole sum to one block, which is far slower than these two passes.
    yield "CuPy", lambda: kernel(ca, cb).sum()


def call_price(spot: torch.Tensor, strike: torch.Tensor, years: torch.Tensor) -> torch.Tensor:
    def cdf(x: torch.Tensor) -> torch.Tensor:
        return 0.5 * (1 + torch.erf(x * math.sqrt(0.5)))

    spread = 0.3 * torch.sqrt(years)
    d = (torch.log(spot / strike) + 0.065 * years) / spread
    return spot * cdf(d) - strike * torch.exp(-0.02 * years) * cdf(d - spread)


def black_scholes() -> Forms:
    inputs = uniform(2**26, 5, 30), uniform(2**26, 1, 100), uniform(2**26, 0.25, 10)
    yield "PyTorch", partial(compiled(call_price), *inputs)
    kernel = elementwise(
        "float32 spot, float32 strike, float32 years",
        """float spread = 0.3f * sqrtf(years);
        float d = (logf(spot / strike) + 0.065f * years) / spread;
        z = spot * 0.5f * (1 + erff(d * 0.70710678f))
          - strike * expf(-0.02f * years) * 0.5f * (1 + erff((d - spread) * 0.70710678f))""",
    )
    yield "CuPy", partial(kernel, *map(cupy.asarray, (*inputs, torch.empty_like(inputs[0]))))


def stencil() -> Forms:
    side = 16_384
    image = uniform(side**2).view(side, side)

    def average(image: torch.Tensor) -> torch.Tensor:
        p = torch.nn.functional.pad(image, (1, 1, 1, 1))
        return 0.2 * (image + p[:-2, 1:-1] + p[2:, 1:-1] + p[1:-1, :-2] + p[1:-1, 2:])

    yield "PyTorch", partial(compiled(average), image)
    kernel = elementwise(
        "raw float32 p, int32 side",
        """int at = i, y = at / side, x = at % side;
        z = 0.2f * (p[at] + (y > 0 ? p[at - side] : 0) + (y < side - 1 ? p[at + side] : 0)
          + (x > 0 ? p[at - 1] : 0) + (x < side - 1 ? p[at + 1] : 0))""",
    )
    flat = cupy.asarray(image).ravel()
    yield "CuPy", partial(kernel, flat, side, cupy.empty_like(flat))


def mandelbrot() -> Forms:
    """torch.compile has no loop whose length differs by element."""
    side = 8192
    middles = (cupy.arange(side) + 0.5) * 3 / side
    xs, ys = (middles - 2).astype("f"), (middles - 1.5).astype("f")
    out = cupy.empty((side, side), "int32")
    loop = """float x = 0, y = 0; int steps = 0;
        while (steps < 256 && x * x + y * y <= 4) {
          float next = x * x - y * y + re; y = 2 * x * y + im; x = next; steps++;
        }
        z = steps"""
    yield "CuPy", partial(elementwise("float32 re, float32 im", loop, "int32 z"), xs, ys[:, None], out)
    position = "int at = i; float re = xs[at % side], im = ys[at / side];"
    indexed = elementwise("raw float32 xs, raw float32 ys, int32 side", position + loop, "int32 z")
    yield "CuPy", partial(indexed, xs, ys, side, out.ravel())


def first_call() -> Forms:
    """A new constant makes code that no cache has. torch.compile takes seconds, and is left out."""
    arrays = [cupy.asarray(uniform(1024)) for _ in range(3)]
    yield "CuPy", lambda: elementwise("float32 a, float32 b", f"z = a * b + sinf(a) * {1 + random.random()}f")(*arrays)


def raw_launch() -> Forms:
    source = """extern "C" __global__ void add(const float* a, const float* b, float* out, int n) {
      const int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i < n) out[i] = a[i] + b[i];
    }"""
    arguments = (*(cupy.asarray(uniform(1024)) for _ in range(3)), cupy.int32(1024))
    yield "CuPy", partial(cupy.RawKernel(source, "add"), (4,), (256,), arguments)


JIT_ROWS: dict[str, Callable[[], Forms]] = {
    "jit-formula": partial(formula, 2**28),
    "jit-sum": squared_differences,
    "jit-black-scholes": black_scholes,
    "jit-stencil": stencil,
    "jit-mandelbrot": mandelbrot,
    "jit-first-call": first_call,
    "jit-call": partial(formula, 1024),
    "module-launch": raw_launch,
}
