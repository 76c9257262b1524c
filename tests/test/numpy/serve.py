"""For each line of JSON on standard input, draws one call. Its arrays go to a file, and the rest to standard output."""

import json
import sys
import warnings

import numpy as np
from arrays import FLOATS, Array, Draw
from cases import CASES

warnings.simplefilter("ignore")
print(json.dumps(list(CASES)), flush=True)
for request in map(json.loads, sys.stdin):
    inputs, options, expected = CASES[request["kernel"]](Draw(request["seed"], request["most"]))
    with open(request["file"], "wb") as file:

        def stored(array: Array) -> dict:
            data = np.asarray(array.data).astype("float64" if array.dtype in FLOATS else array.dtype)
            start = file.tell()
            file.write(data.tobytes() + bytes(-data.nbytes % 8))
            return {**vars(array), "data": start, "shape": data.shape}

        options = {name: value for name, value in options.items() if value is not None}
        answer = json.dumps({"inputs": inputs, "options": options, "expected": expected}, default=stored)
    print(answer, flush=True)
