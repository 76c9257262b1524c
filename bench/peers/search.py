"""The peers' side of the searches: a matrix product, and then the best of each row."""

from collections.abc import Callable
from functools import partial

import cupy
import torch
from fused import Forms, compiled
from torch.nn.functional import normalize


def vectors_of(dtype: str, rows: str, dimension: str) -> torch.Tensor:
    shape = int(rows), int(dimension)
    if dtype == "int8":
        return torch.randint(-128, 128, shape, dtype=torch.int8, device="cuda")
    return torch.randn(shape, dtype=getattr(torch, dtype), device="cuda")


def scorings(metric: str, vectors: torch.Tensor, queries: torch.Tensor, out: torch.Tensor) -> list[Callable]:
    """Ways to get scores that rank as the metric does, with the greatest best. Like us, they get raw vectors."""
    if vectors.dtype == torch.int8:
        return [lambda: torch._int_mm(queries, vectors.T, out=out)]
    if metric == "l2":
        return [lambda: torch.addmm(vectors.norm(dim=1).square_(), queries, vectors.T, beta=-0.5, out=out)]
    if metric == "cosine":
        return [
            lambda: torch.mm(normalize(queries), normalize(vectors).T, out=out),
            lambda: torch.mm(normalize(queries), vectors.T, out=out).div_(vectors.norm(dim=1)),
        ]
    by_matrix = [lambda: torch.mm(queries, vectors.T, out=out)]
    return by_matrix + [lambda: torch.mv(vectors, queries[0], out=out[0])[None]] * (len(queries) == 1)


def nearest(vectors: torch.Tensor, queries: torch.Tensor, metric: str, k: int) -> object:
    """For torch.compile, which chooses what to fuse."""
    scores = torch._int_mm(queries, vectors.T) if vectors.dtype == torch.int8 else queries @ vectors.T
    if metric == "l2":
        scores = scores - 0.5 * vectors.square().sum(1)
    if metric == "cosine":
        scores = scores / (queries.norm(dim=1)[:, None] * vectors.norm(dim=1))
    return scores.max(1) if k == 1 else scores.topk(k)


def search(group: str, metric: str, dtype: str, rows: str, dimension: str, count: str, k: str) -> Forms:
    """CuPy is left out of the sweep and of large searches, where its selection, a full sort, takes far longer."""
    if metric == "hamming":
        return
    vectors, queries = vectors_of(dtype, rows, dimension), vectors_of(dtype, count, dimension)
    scores = torch.empty(len(queries), len(vectors), dtype=torch.int32 if dtype == "int8" else vectors.dtype, device="cuda")
    for score in scorings(metric, vectors, queries, scores):
        best = tuple(torch.topk(score(), int(k)))
        if k == "1":
            yield "PyTorch", lambda score=score, best=best: torch.max(score(), 1, keepdim=True, out=best)
        if k != "1" or len(queries) < 1000:
            yield "PyTorch", lambda score=score, best=best: torch.topk(score(), int(k), out=best)
    if group == "knn":
        yield "PyTorch", partial(compiled(nearest), vectors, queries, metric, int(k))
    if group == "knn" and metric == "dot" and dtype != "int8" and scores.numel() <= 2**25:
        cv, cq, cs = map(cupy.asarray, (vectors, queries, scores))
        yield "CuPy", lambda: cupy.argpartition(cupy.matmul(cq, cv.T, out=cs), -int(k))


def kmeans_step() -> Forms:
    points, centres = vectors_of("float16", "1000000", "768"), vectors_of("float16", "1024", "768")

    def step(points: torch.Tensor, centres: torch.Tensor) -> torch.Tensor:
        nearest = torch.addmm(centres.norm(dim=1).square(), points, centres.T, beta=-0.5).argmax(1)
        sums = torch.zeros(centres.shape, device="cuda").index_add_(0, nearest, points.float())
        counts = torch.zeros(len(centres), device="cuda").index_add_(0, nearest, torch.ones(len(points), device="cuda"))
        return (sums / counts[:, None]).half()

    yield "PyTorch", lambda: step(points, centres)
    fused = compiled(step)
    yield "PyTorch", lambda: fused(points, centres)
