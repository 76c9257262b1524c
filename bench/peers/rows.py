"""The peers' side of each row, in their best ordinary form: `out=`, warm pools, random data."""

import json
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cupy
import numpy
import torch
from arrays import ARRAY_ROWS, matmul
from fused import JIT_ROWS, Forms, compiled
from jobs import job_forms
from search import kmeans_step, search
from signals import signal_forms
from sweep import sweep_forms

LARGE = 2**28
SMALL = 1024
TRANSFER = SORTED = 2**26


def random(length: int, dtype: torch.dtype = torch.float32) -> torch.Tensor:
    if dtype == torch.uint8:
        return torch.randint(0, 256, (length,), dtype=dtype, device="cuda")
    return torch.rand(length, dtype=dtype, device="cuda")


def host_random() -> numpy.ndarray:
    return numpy.random.default_rng().random(TRANSFER, dtype=numpy.float32)


def add(length: int, dtype: torch.dtype, offset: int = 0) -> Forms:
    a, b, out = (random(length + offset, dtype)[offset:] for _ in range(3))
    yield "PyTorch", lambda: torch.add(a, b, out=out)
    yield "PyTorch", partial(compiled(lambda a, b: a + b), a, b)
    ca, cb, cout = map(cupy.asarray, (a, b, out))
    yield "CuPy", lambda: cupy.add(ca, cb, out=cout)


def add_allocating() -> Forms:
    a, b = random(SMALL), random(SMALL)
    yield "PyTorch", lambda: torch.add(a, b)
    yield "PyTorch", partial(compiled(lambda a, b: a + b), a, b)
    ca, cb = map(cupy.asarray, (a, b))
    yield "CuPy", lambda: cupy.add(ca, cb)


def fill(dtype: torch.dtype, value: int) -> Forms:
    x = random(LARGE, dtype)
    yield "PyTorch", x.zero_ if value == 0 else lambda: x.fill_(value)
    yield "PyTorch", partial(compiled(lambda x: x.fill_(value)), x)
    cx = cupy.asarray(x)
    yield "CuPy", lambda: cx.fill(value)


def graph() -> Forms:
    a, out = random(SMALL), random(SMALL)
    torch.add(a, a, out=out)
    recorded = torch.cuda.CUDAGraph()
    with torch.cuda.graph(recorded):
        for kernel in range(100):
            torch.add(a if kernel == 0 else out, a, out=out)
    # The graph holds addresses only, so the closure keeps its tensors alive.
    yield "PyTorch", lambda tensors=(a, out): recorded.replay()


def process_start() -> Forms:
    programs = {
        "PyTorch": "import torch; a = torch.ones(1024).cuda(); print((a + a).cpu()[0])",
        "CuPy": "import cupy, numpy; a = cupy.asarray(numpy.ones(1024, 'f')); print((a + a).get()[0])",
    }
    for peer, program in programs.items():
        yield peer, partial(subprocess.check_output, [sys.executable, "-c", program])


def transfer(is_upload: bool, is_pinned: bool = False) -> Forms:
    host = torch.from_numpy(host_random())
    host = host.pin_memory() if is_pinned else host
    device = random(TRANSFER)
    yield "PyTorch", partial(device.copy_, host) if is_upload else partial(host.copy_, device)
    array, on_device = host.numpy(), cupy.asarray(device)
    yield "CuPy", partial(on_device.set, array) if is_upload else partial(on_device.get, out=array)


def host_to_host() -> Forms:
    a, b, out = host_random(), host_random(), host_random()
    ta, tb, tout = map(torch.from_numpy, (a, b, out))
    yield "PyTorch", lambda: tout.copy_(ta.cuda() + tb.cuda())
    yield "CuPy", lambda: (cupy.asarray(a) + cupy.asarray(b)).get(out=out)


def reduction(name: str, length: int, dtype: torch.dtype) -> Forms:
    x = random(length, dtype)
    axis = (0,) if name == "cumsum" else ()
    yield "PyTorch", partial(getattr(torch, name), x, *axis)
    yield "PyTorch", partial(compiled(lambda x: getattr(torch, name)(x, *axis)), x)
    if name != "argmax":
        out = getattr(torch, name)(x, 0)
        yield "PyTorch", partial(getattr(torch, name), x, 0, out=out)
    cx = cupy.asarray(x)
    yield "CuPy", partial(getattr(cupy, name), cx)
    yield "CuPy", partial(getattr(cupy, name), cx, out=getattr(cupy, name)(cx))


def along_axis(name: str, rows: str, axis: str) -> Forms:
    x, along = random(LARGE).view(int(rows), -1), int(axis)
    reduce = {"sum": torch.sum, "max": torch.amax, "variance": partial(torch.var, correction=0)}[name]
    yield "PyTorch", partial(reduce, x, along, out=reduce(x, along))
    yield "PyTorch", partial(compiled(lambda x: reduce(x, along)), x)
    yield "CuPy", partial(getattr(cupy, name.replace("variance", "var")), cupy.asarray(x), along)


def sum_item() -> Forms:
    x = random(SMALL)
    out = x.sum()
    yield "PyTorch", lambda: x.sum().item()
    total = compiled(lambda x: x.sum())
    yield "PyTorch", lambda: total(x).item()
    yield "PyTorch", lambda: torch.sum(x, 0, out=out).item()
    cx = cupy.asarray(x)
    yield "CuPy", lambda: cx.sum().item()


def histogram() -> Forms:
    x = torch.randn(LARGE, device="cuda")
    yield "PyTorch", lambda: torch.histc(x, 256, -4, 4)
    yield "PyTorch", partial(compiled(lambda x: torch.histc(x, 256, -4, 4)), x)
    cx = cupy.asarray(x)
    yield "CuPy", lambda: cupy.histogram(cx, 256, (-4, 4))


def generate(is_normal: bool) -> Forms:
    x = random(LARGE)
    yield "PyTorch", x.normal_ if is_normal else x.uniform_
    yield "PyTorch", partial(compiled(lambda x: torch.randn_like(x) if is_normal else torch.rand_like(x)), x)
    cx, generator = cupy.asarray(x), cupy.random.default_rng()
    yield "CuPy", partial(generator.standard_normal if is_normal else generator.random, dtype=cupy.float32, out=cx)
    yield "CuPy", partial(cupy.random.standard_normal if is_normal else cupy.random.random, LARGE, dtype=cupy.float32)


def sort(gives_indices: bool) -> Forms:
    x = torch.randn(SORTED, device="cuda")
    yield "PyTorch", partial(torch.sort, x, stable=True, out=tuple(torch.sort(x)))
    yield "PyTorch", partial(compiled(lambda x: torch.sort(x, stable=True)[int(gives_indices)]), x)
    yield "CuPy", partial(cupy.argsort if gives_indices else cupy.sort, cupy.asarray(x))


def topk(order: str) -> Forms:
    x = torch.randn(SORTED, device="cuda")
    x = {"random": x, "sorted": x.sort().values, "constant": torch.ones_like(x), "tied": x.round().clamp(-1, 1)}[order]
    yield "PyTorch", partial(torch.topk, x, 100, out=tuple(torch.topk(x, 100)))
    yield "PyTorch", partial(compiled(lambda x: torch.topk(x, 100)), x)
    yield "CuPy", partial(cupy.argpartition, cupy.asarray(x), SORTED - 100)


ROWS: dict[str, Callable[[], Forms]] = {
    "add-float32": partial(add, LARGE, torch.float32),
    "add-float16": partial(add, LARGE, torch.float16),
    "add-uint8-views": partial(add, LARGE, torch.uint8, 1),
    "zero-float32": partial(fill, torch.float32, 0),
    "fill-float32": partial(fill, torch.float32, 7),
    "fill-uint8": partial(fill, torch.uint8, 7),
    "sum-float32": partial(reduction, "sum", LARGE, torch.float32),
    "sum-uint8": partial(reduction, "sum", LARGE, torch.uint8),
    "sum-item": sum_item,
    "cumsum": partial(reduction, "cumsum", LARGE, torch.float32),
    "argmax": partial(reduction, "argmax", LARGE, torch.float32),
    "histogram": histogram,
    "random-uniform": partial(generate, False),
    "random-normal": partial(generate, True),
    "sort": partial(sort, False),
    "argsort": partial(sort, True),
    **{f"topk-{order}": partial(topk, order) for order in ("random", "sorted", "constant", "tied")},
    "call": partial(add, SMALL, torch.float32),
    "call-allocating": add_allocating,
    "graph": graph,
    "process-start": process_start,
    "upload": partial(transfer, True),
    "download": partial(transfer, False),
    "download-sync": partial(transfer, False),
    "upload-pinned": partial(transfer, True, True),
    "download-pinned": partial(transfer, False, True),
    "host-to-host": host_to_host,
    "knn-kmeans": kmeans_step,
    "knn-within": tuple,
    **JIT_ROWS,
    **ARRAY_ROWS,
}


def forms_of(row: str) -> Forms:
    """Some ids spell out their sizes. That of a call of the sweep is JSON, and that of a job is a path."""
    if row.startswith("{"):
        return sweep_forms(json.loads(row))
    if not row.startswith("shape-"):
        # After a few shapes for one function, torch.compile would give up and run it eagerly.
        torch.compiler.reset()
    if row.startswith("/"):
        return job_forms(Path(row))
    if row.startswith("kernel-"):
        # Only these rows need Numba and Triton.
        from kernels import kernel_forms

        return kernel_forms(row)
    if row.startswith("signal-"):
        return signal_forms(row)
    if row.startswith("axis-"):
        return along_axis(*row.split("-")[1:])
    if row.startswith(("cublas-", "matmul-")):
        return matmul(*row.split("-")[1:])
    if row.startswith(("knn-", "shape-")) and row not in ROWS:
        return search(*row.split("-"))
    return ROWS.get(row, tuple)()
