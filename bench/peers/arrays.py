"""The peers' side of the rows for broadcasting, reshaping, tables and matrix products."""

from collections.abc import Callable
from functools import partial

import cupy
import torch
from fused import Forms, compiled

ROWS = 2**26
randn = partial(torch.randn, device="cuda")


def column() -> Forms:
    x, c, out = randn(65_536, 4096), randn(65_536, 1), randn(65_536, 4096)
    yield "PyTorch", partial(compiled(lambda x, c: x - c), x, c)
    yield "PyTorch", partial(torch.sub, x, c, out=out)
    yield "CuPy", partial(cupy.subtract, *map(cupy.asarray, (x, c, out)))


def transpose() -> Forms:
    x, out = randn(16_384, 16_384), randn(16_384, 16_384)
    yield "PyTorch", partial(compiled(lambda x: x.T.contiguous()), x)
    yield "PyTorch", partial(out.copy_, x.T)
    yield "CuPy", partial(cupy.copyto, cupy.asarray(out), cupy.asarray(x).T)


def all_but_a_column() -> Forms:
    x, out = randn(65_536, 4096), randn(65_536, 4095)
    yield "PyTorch", partial(compiled(lambda x: x[:, 1:].contiguous()), x)
    yield "PyTorch", partial(out.copy_, x[:, 1:])
    yield "CuPy", partial(cupy.copyto, cupy.asarray(out), cupy.asarray(x)[:, 1:])


def concat() -> Forms:
    a, b, out = randn(2**20, 128), randn(2**20, 128), randn(2**20, 256)
    yield "PyTorch", partial(compiled(lambda a, b: torch.cat((a, b), 1)), a, b)
    yield "PyTorch", partial(torch.cat, (a, b), 1, out=out)
    yield "CuPy", partial(cupy.concatenate, (cupy.asarray(a), cupy.asarray(b)), 1, out=cupy.asarray(out))


def scatter() -> Forms:
    target, indices, rows = randn(2**20, 256), torch.randperm(2**20, device="cuda"), randn(2**20, 256)
    yield "PyTorch", partial(compiled(lambda target, indices, rows: target.index_put_((indices,), rows)), target, indices, rows)
    yield "PyTorch", partial(target.index_copy_, 0, indices, rows)
    yield "CuPy", partial(cupy.asarray(target).__setitem__, cupy.asarray(indices), cupy.asarray(rows))


def middle_sum() -> Forms:
    x, out = randn(64, 1024, 1024), randn(64, 1024)
    yield "PyTorch", partial(compiled(lambda x: x.sum(1)), x)
    yield "PyTorch", partial(torch.sum, x, 1, out=out)
    yield "CuPy", partial(cupy.sum, cupy.asarray(x), 1, out=cupy.asarray(out))


def read_new() -> Forms:
    x = randn(2**18)
    yield "PyTorch", x.cpu
    yield "CuPy", cupy.asarray(x).get


def median() -> Forms:
    """torch.quantile refuses so many elements, and torch.median gives the lower of the middle two."""
    x = randn(ROWS)
    yield "PyTorch", x.median
    yield "PyTorch", partial(compiled(lambda x: x.median()), x)
    yield "CuPy", partial(cupy.median, cupy.asarray(x))
    yield "CuPy", lambda cx=cupy.asarray(x): cupy.sort(cx)[ROWS // 2 - 1 : ROWS // 2 + 1].mean()


def filter_half() -> Forms:
    x, mask = randn(2**28), randn(2**28) > 0
    yield "PyTorch", partial(x.__getitem__, mask)
    yield "PyTorch", partial(torch.masked_select, x, mask)
    yield "CuPy", partial(cupy.asarray(x).__getitem__, cupy.asarray(mask))


def group_by(count: int, common_share: float = 0) -> Forms:
    """Their sums are atomic, so their bits differ from run to run."""
    keys = torch.randint(count, (ROWS,), device="cuda", dtype=torch.int32) * -1640531535
    keys[torch.rand(ROWS, device="cuda") < common_share] = 7
    values = randn(ROWS)

    def indexed(add: Callable[[torch.Tensor, torch.Tensor], torch.Tensor]) -> object:
        distinct, groups = torch.unique(keys, return_inverse=True)
        return distinct, add(distinct, groups)

    yield "PyTorch", partial(indexed, lambda distinct, groups: values.new_zeros(len(distinct)).index_add_(0, groups, values))
    yield "PyTorch", partial(indexed, lambda _, groups: torch.bincount(groups, values))

    def by_sorting() -> object:
        rising, order = torch.sort(keys)
        distinct, counts = torch.unique_consecutive(rising, return_counts=True)
        return distinct, torch.segment_reduce(values[order], "sum", lengths=counts, unsafe=True)

    yield "PyTorch", by_sorting
    ck, cv = map(cupy.asarray, (keys, values))
    yield "CuPy", lambda: cupy.bincount(cupy.unique(ck, return_inverse=True)[1], cv)


def lookup() -> Forms:
    table = torch.arange(2**22, device="cuda") * 0x1E3779B97F4A7C15
    keys = table[torch.randint(2**22, (ROWS,), device="cuda")]

    def find(module: object, table: object, keys: object) -> object:
        order = module.argsort(table)
        rising = table[order]
        at = module.searchsorted(rising, keys).clip(0, len(table) - 1)
        return module.where(rising[at] == keys, order[at], -1)

    yield "PyTorch", partial(find, torch, table, keys)
    yield "PyTorch", partial(compiled(lambda table, keys: find(torch, table, keys)), table, keys)
    yield "CuPy", partial(find, cupy, *map(cupy.asarray, (table, keys)))


def matmul(dtype: str, left: str, right: str) -> Forms:
    """A shape is written as 3x4, with a T after it if it is transposed. `same` is the left factor's own memory."""

    def factor(text: str) -> torch.Tensor:
        x = randn(*map(int, text.rstrip("T").split("x")), dtype=getattr(torch, dtype))
        return x.mT if text.endswith("T") else x

    a = factor(left)
    b = a.mT if right == "same" else factor(right)
    out = a @ b
    yield "PyTorch", partial(torch.matmul, a, b, out=out)
    yield "PyTorch", partial(compiled(lambda a, b: a @ b), a, b)
    ca, cb, cout = map(cupy.asarray, (a, b, out))
    yield "CuPy", partial(cupy.matmul, ca, cb, out=cout)


ARRAY_ROWS: dict[str, Callable[[], Forms]] = {
    "arrays-column": column,
    "arrays-transpose": transpose,
    "arrays-slice": all_but_a_column,
    "arrays-concat": concat,
    "arrays-scatter": scatter,
    "arrays-sum": middle_sum,
    "arrays-read": read_new,
    "arrays-median": median,
    "arrays-filter": filter_half,
    **{f"arrays-group-{count}": partial(group_by, count) for count in (3, 100, 10_000, 10_000_000)},
    "arrays-group-skewed": partial(group_by, 10_000_000, 0.9),
    "arrays-lookup": lookup,
}
