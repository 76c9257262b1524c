"""The peers' side of the whole jobs. A job's id is the path of its file, which is written here."""

from functools import partial
from pathlib import Path

import numpy
import pyarrow
import pyarrow.compute
import pyarrow.parquet
import torch
from fused import Forms, call_price, compiled

ROWS, POINTS, CENTRES, STEPS = 10_000_000, 1_000_000, 256, 20


def write(path: Path, **columns: numpy.ndarray) -> None:
    table = pyarrow.table(columns)
    if path.suffix == ".parquet":
        return pyarrow.parquet.write_table(table, path)
    with pyarrow.ipc.new_file(path, table.schema) as writer:
        writer.write_table(table)


def read(path: Path) -> pyarrow.Table:
    if path.suffix == ".parquet":
        return pyarrow.parquet.read_table(path)
    return pyarrow.ipc.open_file(pyarrow.memory_map(str(path))).read_all()


def on_card(path: Path) -> list[torch.Tensor]:
    return [torch.from_numpy(column.to_numpy()).cuda() for column in read(path).columns]


def options(path: Path, random: numpy.random.Generator) -> Forms:
    ranges = {"spot": (5, 30), "strike": (1, 100), "years": (0.25, 10)}
    write(path, **{name: random.uniform(*between, ROWS).astype("f") for name, between in ranges.items()})
    total = compiled(lambda *columns: call_price(*columns).sum())
    yield "PyTorch", lambda: total(*on_card(path)).cpu()


def points(path: Path, random: numpy.random.Generator) -> Forms:
    numpy.save(path, random.standard_normal((POINTS, 128), dtype="f"))

    def nearest(points: torch.Tensor, centres: torch.Tensor) -> torch.Tensor:
        return torch.addmm(centres.square().sum(1), points, centres.T, beta=-0.5).argmax(1)

    def step(points: torch.Tensor, centres: torch.Tensor) -> torch.Tensor:
        labels = nearest(points, centres)
        sums = torch.zeros_like(centres).index_add_(0, labels, points)
        counts = centres.new_zeros(CENTRES).index_add_(0, labels, points.new_ones(len(points)))[:, None]
        return torch.where(counts > 0, sums / counts, centres)

    def run(step: object) -> torch.Tensor:
        points = torch.from_numpy(numpy.load(path, mmap_mode="c")).cuda()
        centres = points[:CENTRES].clone()
        for _ in range(STEPS):
            centres = step(points, centres)
        return (points - centres[nearest(points, centres)]).square().sum().cpu()

    yield "PyTorch", partial(run, compiled(step))
    yield "PyTorch", partial(run, step)


def sales(path: Path, random: numpy.random.Generator) -> Forms:
    shops = random.integers(0, 2**31, 1000, dtype="i4")
    write(path, shop=random.choice(shops, ROWS), year=random.integers(2015, 2025, ROWS, dtype="i2"), amount=random.exponential(40, ROWS).round(2))

    def with_torch() -> torch.Tensor:
        shop, year, amount = on_card(path)
        is_recent = year >= 2020
        _, groups, counts = torch.unique(shop[is_recent], return_inverse=True, return_counts=True)
        return (torch.bincount(groups, amount[is_recent]) / counts).sum().cpu()

    def with_pyarrow() -> float:
        recent = read(path).filter(pyarrow.compute.field("year") >= 2020)
        return pyarrow.compute.sum(recent.group_by("shop").aggregate([("amount", "mean")])["amount_mean"]).as_py()

    yield "PyTorch", with_torch
    yield "pyarrow", with_pyarrow


def job_forms(path: Path) -> Forms:
    return {"options": options, "points": points, "sales": sales}[path.stem](path, numpy.random.default_rng(1))
