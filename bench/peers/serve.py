"""Times one round of a row for each line of JSON on standard input, by the method of src/measure.ts."""

import json
import sys
import time
from collections.abc import Callable

import cupy
import torch
from rows import forms_of
from sweep import checksum_of, reference_of


def time_round(run: Callable[[], object], calls: int, per: int) -> float:
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(calls):
        run()
    torch.cuda.synchronize()
    return (time.perf_counter() - start) * 1e6 / calls / per


def answer(value: object) -> None:
    print(json.dumps(value), flush=True)


def serve() -> None:
    answer({"PyTorch": torch.__version__, "CuPy": cupy.__version__})
    row, forms, slow = None, [], {}
    for request in map(json.loads, sys.stdin):
        if request["id"] != row:
            forms.clear()
            slow.clear()
            torch.cuda.empty_cache()
            cupy.get_default_memory_pool().free_all_blocks()
            row = request["id"]
            forms.extend(forms_of(row))
        if request.get("checksum"):
            answer(checksum_of(reference_of(row, forms[0][1])))
            continue
        # A peer may offer several forms of a row, and is credited with its best.
        times = []
        for peer, run in forms:
            # One call is enough to time a form that has taken over 30 ms in both of its first two.
            if run not in slow:
                slow[run] = request["calls"] > 1 and all(time_round(run, 1, 1) > 30_000 for _ in range(2))
            times.append((time_round(run, 1 if slow[run] else request["calls"], request["per"]), peer))
        answer({peer: microseconds for microseconds, peer in sorted(times, reverse=True)})


serve()
