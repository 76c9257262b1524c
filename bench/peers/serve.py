"""Times one row for each line of JSON on standard input, by the method of src/measure.ts."""

import json
import statistics
import sys
import time

import cupy
import torch
from rows import ROWS


def measure(run, calls: int, per: int, rounds: int) -> float:
    times = []
    for _ in range(rounds + 1):
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(calls):
            run()
        torch.cuda.synchronize()
        times.append((time.perf_counter() - start) * 1e6 / calls / per)
    return statistics.median(times[1:])


def answer(value: dict) -> None:
    print(json.dumps(value), flush=True)


def times_of(id: str, calls: int, per: int, rounds: int) -> dict[str, float]:
    times: dict[str, float] = {}
    # A peer may offer several forms of a row, and is credited with its best.
    for peer, run in ROWS.get(id, tuple)():
        times[peer] = min(times.get(peer, float("inf")), measure(run, calls, per, rounds))
    return times


answer({"PyTorch": torch.__version__, "CuPy": cupy.__version__})
for line in sys.stdin:
    result = times_of(**json.loads(line))
    torch.cuda.empty_cache()
    cupy.get_default_memory_pool().free_all_blocks()
    answer(result)
