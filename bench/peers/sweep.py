"""PyTorch's side of the sweep. A call comes as JSON, and its data is made as in src/sweep/data.ts."""

import json
import math
import sys
from collections.abc import Callable
from functools import partial

import torch
from fused import Forms
from signals import SIGNAL_KERNELS, signal_calls
from torch.nn.functional import normalize

DEVICE = "cuda"
NAMES = {
    "and": "logical_and", "or": "logical_or", "not": "logical_not", "equal": "eq", "notEqual": "ne", "greaterEqual": "ge",
    "lessEqual": "le", "isNaN": "isnan", "isFinite": "isfinite", "mod": "fmod", "negate": "neg",
}


def make_input(spec: dict, position: int) -> torch.Tensor:
    dtype, low, high = getattr(torch, spec["dtype"]), spec["low"], spec["high"]
    index = torch.arange(math.prod(spec["shape"]), device=DEVICE)
    if spec.get("order") == "distinct":
        return (index * 1000003 % high).to(dtype)
    bits = (index + 1000003 * position + 1) * 0x9E3779B1 & 0xFFFFFFFF
    bits = (bits ^ bits >> 15) * 0x2C1B3C6D & 0xFFFFFFFF
    fractions = (bits ^ bits >> 13).double() / 2**32
    values = fractions < high if dtype == torch.bool else low + fractions * (high - low)
    if spec.get("order") == "dominant":
        values.view(spec["shape"]).diagonal(dim1=-2, dim2=-1).add_(spec["shape"][-1])
    values = (values.floor() if "int" in spec["dtype"] else values).to(dtype)
    return (values.sort().values if spec.get("order") == "sorted" else values).view(spec["shape"])


def reference_of(row: str, run: Callable[[], torch.Tensor]) -> torch.Tensor:
    """In float32, PyTorch's eigenvalues of some hundred rows are off by more than the comparison allows."""
    case = json.loads(row) if row.startswith("{") else {}
    if case.get("kernel") != "eigh":
        return run()
    return torch.linalg.eigvalsh(make_input(case["inputs"][0], 0).double())


def checksum_of(result: torch.Tensor) -> float:
    values = result.double().flatten().abs()
    return (values * (torch.arange(len(values), device=values.device) % 7 + 1)).sum().item()


def elementwise(kernel: str, inputs: list) -> list:
    """Some functions take only tensors, and some are faster with a number."""
    if kernel in ("minimum", "maximum") and not torch.is_tensor(inputs[1]):
        return [partial(torch.clamp_max if kernel == "minimum" else torch.clamp_min, *inputs)]
    if kernel in ("atan2", "where") or kernel == "clip" and torch.is_tensor(inputs[1]) != torch.is_tensor(inputs[2]):
        dtype = next((x.dtype for x in reversed(inputs) if torch.is_tensor(x)))
        inputs = [x if torch.is_tensor(x) else torch.tensor(x, dtype=dtype, device=DEVICE) for x in inputs]
    return [partial(getattr(torch, NAMES.get(kernel, kernel)), *inputs)]


def quantile(x: torch.Tensor, q: object, axis: int | None, dtype: torch.dtype) -> list:
    x, axis = (x.flatten(), 0) if axis is None else (x, axis)
    shares = torch.tensor(q, dtype=torch.float64, device=DEVICE).view(-1)
    places = shares * (x.shape[axis] - 1)
    below, above = places.floor().long(), places.ceil().long()
    weights = (places - below).to(dtype).view(-1, *[1] * (x.dim() - 1))

    def by_sorting() -> torch.Tensor:
        rising = x.sort(axis).values.movedim(axis, 0)
        return torch.lerp(rising[below].to(dtype), rising[above].to(dtype), weights)

    if not isinstance(q, float) or x.shape[axis] > 100_000:
        return [by_sorting]
    ranks = below.item() + 1, above.item() + 1
    return [by_sorting, lambda: torch.lerp(*(x.kthvalue(rank, axis).values.to(dtype) for rank in ranks), weights[0])]


def histogram(x: torch.Tensor, bins: int, high: float) -> list:
    """histc is the faster form. It doesn't round the edges to the dtype as NumPy and we do, so it isn't the checked one."""
    edges = torch.arange(1, bins, dtype=torch.float64, device=DEVICE) * (high / bins)
    edges = edges.to(x.dtype).double() if x.is_floating_point() else edges
    return [
        lambda: torch.bincount(torch.bucketize(x.double(), edges, right=True), minlength=bins),
        lambda: torch.histc(x if x.element_size() >= 4 and x.is_floating_point() else x.float(), bins, 0, high),
    ]


def group_by(keys: torch.Tensor, values: torch.Tensor, op: str, dtype: torch.dtype) -> list:
    def run() -> torch.Tensor:
        distinct, groups, counts = torch.unique(keys, return_inverse=True, return_counts=True)
        out = torch.zeros(len(distinct), *values.shape[1:], dtype=dtype, device=DEVICE)
        column = (-1, *[1] * (values.dim() - 1))
        if op == "max":
            return out.scatter_reduce_(0, groups.view(column).expand_as(values), values, "amax", include_self=False)
        out.index_add_(0, groups, values.to(dtype))
        return out.div_(counts.view(column)) if op == "mean" else out

    return [run]


def lookup(table: torch.Tensor, keys: torch.Tensor) -> torch.Tensor:
    rising, order = torch.sort(table)
    at = torch.searchsorted(rising, keys).clamp_(max=len(table) - 1)
    return torch.where(rising[at] == keys, order[at], -1)


def within(vectors: torch.Tensor, queries: torch.Tensor, threshold: float) -> torch.Tensor:
    scores = queries @ vectors.T
    return scores[(scores >= threshold).nonzero(as_tuple=True)]


def calls_of(kernel: str, inputs: list, options: dict, dtype: torch.dtype) -> list:
    """The first form's result is the one that is checked."""
    if kernel in SIGNAL_KERNELS:
        return signal_calls(kernel, inputs, options)
    x, axis = inputs[0], options.get("axis")
    # PyTorch has no argmax of bool.
    number = x.view(torch.uint8) if x.dtype == torch.bool else x
    match kernel:
        case "sum" | "mean":
            return [partial(getattr(torch, kernel), x, axis, dtype=dtype)]
        case "cumsum":
            return [partial(torch.cumsum, x if axis is not None else x.flatten(), axis or 0, dtype=dtype)]
        case "min" | "max":
            return [partial(getattr(torch, f"a{kernel}"), x, () if axis is None else axis)]
        case "argmin" | "argmax":
            return [partial(getattr(torch, kernel), number, axis)]
        case "variance":
            return [lambda: torch.var(x if x.is_floating_point() else x.to(dtype), axis, correction=0)]
        case "quantile":
            return quantile(x, options["q"], axis, dtype)
        case "histogram":
            return histogram(x, options["bins"], options["max"])
        case "zero" | "uniform" | "normal" | "fill":
            return [partial(getattr(x, f"{kernel}_"), *inputs[1:])]
        case "arange":
            return [partial(torch.arange, len(x), out=x)]
        case "cast":
            return [partial(x.to, dtype, copy=True)]
        case "sort":
            return [lambda: torch.sort(x).values]
        case "argsort":
            return [partial(torch.argsort, x, stable=True)]
        case "topk":
            return [lambda: torch.topk(x, options["k"]).values]
        case "normalize":
            return [partial(normalize, x)]
        case "matmul":
            a, b = (factor.mT if options.get(name) else factor for factor, name in zip(inputs, ("transposeA", "transposeB")))
            return [partial(torch.matmul, a, b)]
        case "within":
            return [partial(within, *inputs, options["threshold"])]
        case "transpose":
            return [partial(x.permute(options["axes"]).clone, memory_format=torch.contiguous_format)]
        case "slice":
            part = x[(*[slice(None)] * axis, slice(options["begin"], None, options["step"]))]
            return [partial(part.clone, memory_format=torch.contiguous_format)]
        case "concat":
            return [partial(torch.cat, inputs, axis)]
        case "gather":
            return [partial(x.index_select, 0, inputs[1]), partial(x.__getitem__, inputs[1])]
        case "scatter":
            return [partial(x.index_copy_, 0, *inputs[1:]), partial(x.index_put_, (inputs[1],), inputs[2])]
        case "filter":
            return [partial(x.__getitem__, inputs[1])]
        case "nonzero":
            return [x.nonzero]
        case "unique":
            return [lambda: torch.unique(x, return_counts=True)[0]]
        case "groupBy":
            return group_by(*inputs, options["op"], dtype)
        case "lookup":
            return [partial(lookup, *inputs)]
        case "searchSorted":
            return [partial(torch.searchsorted, *inputs)]
    return elementwise(kernel, inputs)


def sweep_forms(case: dict) -> Forms:
    inputs = [make_input(spec, at) if isinstance(spec, dict) else spec for at, spec in enumerate(case["inputs"])]
    dtype = getattr(torch, case["resultDtype"].replace("uint64", "int64"))
    for call in calls_of(case["kernel"], inputs, case.get("options", {}), dtype):
        try:
            call()
        except RuntimeError as error:
            print(f"PyTorch can't do this {case['kernel']}: {error}", file=sys.stderr)
            continue
        yield "PyTorch", call
