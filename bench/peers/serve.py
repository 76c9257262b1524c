"""Times one round of a row for each line of JSON on standard input, by the method of src/measure.ts."""

import json
import sys
import time
from collections.abc import Callable

import cupy
import torch
from rows import forms_of


def time_round(run: Callable[[], object], calls: int, per: int) -> float:
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(calls):
        run()
    torch.cuda.synchronize()
    return (time.perf_counter() - start) * 1e6 / calls / per


def answer(value: dict) -> None:
    print(json.dumps(value), flush=True)


def serve() -> None:
    answer({"PyTorch": torch.__version__, "CuPy": cupy.__version__})
    row, forms = None, []
    for request in map(json.loads, sys.stdin):
        if request["id"] != row:
            forms.clear()
            torch.cuda.empty_cache()
            cupy.get_default_memory_pool().free_all_blocks()
            row = request["id"]
            forms.extend(forms_of(row))
        # A peer may offer several forms of a row, and is credited with its best.
        times = [(time_round(run, request["calls"], request["per"]), peer) for peer, run in forms]
        answer({peer: microseconds for microseconds, peer in sorted(times, reverse=True)})


serve()
