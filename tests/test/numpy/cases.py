"""For each kernel, a function that draws one call: its inputs, its options, and what NumPy gives."""

import math
from functools import partial

import numpy as np
from arrays import ALL, FLOATS, NUMBERS, Array, held, mean_dtype, sum_dtype


def wide(array):
    return array.data.astype("float64") if array.dtype in FLOATS else array.data


def thinned(draw, shape):
    """A shape that broadcasts to this one."""
    return [draw.pick(1, length) for length in shape][draw.pick(0, 0, 1) :]


def elementwise(function, dtypes, count, draw, result=None):
    dtype, shape = draw.pick(*dtypes), draw.shape(1, 5)
    inputs = [draw.array(dtype, thinned(draw, shape) if count > 1 else shape, 0.01) for _ in range(count)]
    return inputs, {}, Array(function(*map(wide, inputs)), result or dtype, 5)


def where(draw):
    dtype, shape = draw.pick(*ALL), draw.shape(1, 5)
    inputs = [draw.array(each, thinned(draw, shape)) for each in ("bool", dtype, dtype)]
    return inputs, {}, Array(np.where(*[each.data for each in inputs]), dtype)


def reduced(draw, dtypes):
    x = draw.array(draw.pick(*dtypes), draw.shape(), draw.pick(0, 0.001, 0.3))
    axis = draw.pick(None, *range(-1, x.data.ndim))
    return x, {"axis": axis, "keepDims": draw.pick(False, True), "skipNaN": draw.pick(False, True)}


def reduction(name, dtype_of, draw):
    x, options = reduced(draw, ALL)
    dtype = dtype_of(x.dtype)
    values = x.data.astype("float64" if dtype in FLOATS else dtype)
    function = getattr(np, f"nan{name}" if options["skipNaN"] else name)
    result = function(values, axis=options["axis"], keepdims=options["keepDims"])
    # NumPy adds a column one element after another, so most of this error is its own.
    scale = float(np.abs(np.nan_to_num(wide(x).astype("float64"))).max()) ** (2 if name == "var" else 1)
    error = 0 if name in ("min", "max") else 1e-15 * scale * values.size / result.size
    return [x], options, Array(result, dtype, 2, error)


def position(name, draw):
    x, options = reduced(draw, ALL)
    arguments = {"axis": options["axis"], "keepdims": options["keepDims"]}
    if not options["skipNaN"] or x.dtype not in FLOATS:
        return [x], options, Array(getattr(np, name)(x.data, **arguments), "int64")
    # NumPy refuses a lane that is all NaN.
    last = np.inf if name == "argmin" else -np.inf
    result = getattr(np, name)(np.where(np.isnan(x.data), last, x.data), **arguments)
    return [x], options, Array(np.where(np.isnan(x.data).all(**arguments), -1, result), "int64")


def quantile(draw):
    x, options = reduced(draw, NUMBERS)
    if draw.pick(0, 0, 1):
        x = Array(draw.keys(x.dtype, x.data.size).data.reshape(x.data.shape), x.dtype)
    q = draw.pick(0.5, float(draw.random.random()), [0, 1], draw.random.random(draw.pick(1, 5, 20)).tolist())
    function = np.nanquantile if options["skipNaN"] and x.dtype in FLOATS else np.quantile
    # nanquantile takes one lane at a time, in Python.
    if function is np.nanquantile and options["axis"] is not None and x.data.size > 500 * x.data.shape[options["axis"]]:
        return quantile(draw)
    result = function(x.data.astype("float64"), q, axis=options["axis"], keepdims=options["keepDims"])
    return [x], {**options, "q": q}, Array(result, mean_dtype(x.dtype), 1)


def cumsum(draw):
    x = draw.array(draw.pick(*ALL), draw.shape())
    axis, dtype = draw.pick(None, *range(-1, x.data.ndim)), sum_dtype(x.dtype)
    result = np.cumsum(x.data, axis, "float64" if dtype in FLOATS else dtype)
    return [x], {"axis": axis}, Array(result, dtype, 1, 1e-14 * x.data.size)


def histogram(draw):
    x = draw.array(draw.pick("int8", "uint16", "int32", "float64"), draw.shape(), 0.01)
    numbers = x.data[x.data == x.data].astype("float64")
    if numbers.size == 0:
        return histogram(draw)
    options = {"bins": draw.length(20_000), **draw.pick({}, {"min": float(numbers.mean())}, {"max": float(numbers.max() + 1)})}
    edges = options.get("min", numbers.min()), options.get("max", numbers.max())
    return [x], options, Array(np.histogram(numbers, options["bins"], edges)[0], "int64")


def indexed(draw):
    x = draw.array(draw.pick(*ALL), draw.shape(1, 3))
    count = draw.length(draw.most // x.data[0].size)
    indices = held(draw.random.integers(-2, draw.pick(draw.length(len(x.data)), len(x.data) + 2), count), draw.pick("int32", "int64"))
    return x, indices, (indices.data >= 0) & (indices.data < len(x.data))


def gather(draw):
    x, indices, is_within = indexed(draw)
    padded = np.concatenate([x.data, np.zeros_like(x.data[:1])])
    return [x, indices], {}, Array(padded[np.where(is_within, indices.data, -1)], x.dtype)


def scatter(draw):
    target, indices, is_within = indexed(draw)
    rows, result = draw.array(target.dtype, [len(indices.data), *target.data.shape[1:]]), target.data.copy()
    result[indices.data[is_within]] = rows.data[is_within]
    return [target, indices, rows], {}, Array(result, target.dtype)


def transpose(draw):
    x = draw.array(draw.pick(*ALL), draw.shape(2, draw.pick(2, 3, 6)))
    axes = draw.pick(None, draw.random.permutation(x.data.ndim).tolist())
    return [x], {"axes": axes}, Array(np.transpose(x.data, axes), x.dtype)


def slice_of(draw):
    x = draw.array(draw.pick(*ALL), draw.shape())
    axis = draw.integer(0, x.data.ndim - 1)
    begin, end = (draw.pick(None, draw.integer(-2, 2), draw.integer(-x.data.shape[axis] - 2, x.data.shape[axis] + 2)) for _ in range(2))
    step = draw.pick(1, 1, 1, 2, -1, -3, 100)
    result = x.data[(slice(None),) * axis + (slice(begin, end, step),)]
    return [x], {"axis": axis, "begin": begin, "end": end, "step": step}, Array(result, x.dtype)


def concat(draw):
    whole = draw.array(draw.pick(*ALL), draw.shape())
    axis = draw.integer(-1, whole.data.ndim - 1)
    cuts = np.sort(draw.random.integers(whole.data.shape[axis] + 1, size=draw.pick(0, 1, 2, 9, 249)))
    return [[Array(part, whole.dtype) for part in np.split(whole.data, cuts, axis)]], {"axis": axis}, whole


def arange(draw):
    x = draw.array(draw.pick(*NUMBERS), draw.shape())
    start, step = (float(draw.random.normal()) / 99 if x.dtype in FLOATS else draw.integer(-9, 2**40) for _ in range(2))
    result = start + np.arange(x.data.size).reshape(x.data.shape) * step
    return [x], {"start": start, "step": step}, Array(result if x.dtype in FLOATS else result.astype(x.dtype), x.dtype, 0.5)


def matmul(draw):
    dtype, batch = draw.pick(*FLOATS), draw.pick([], [], [], [draw.length(40)], [2, 3])
    room = draw.most // int(np.prod(batch))
    rows = draw.length(draw.pick(room, room**0.5))
    depth = draw.length(room // rows)
    columns = draw.length(min(room // depth, 4 * room // rows))
    flips = draw.pick(False, True), draw.pick(False, True)
    lengths = ([rows, depth], [depth, columns])
    shapes = [draw.pick(*[thinned(draw, batch) + own[:: -1 if flip else 1]] * 7, [depth]) for own, flip in zip(lengths, flips)]
    inputs = [held(draw.random.normal(size=shape), dtype) for shape in shapes]
    a, b = (np.swapaxes(wide(x), -1, -2) if flip and x.data.ndim > 1 else wide(x) for x, flip in zip(inputs, flips))
    # Each addition rounds a sum of about the depth's square root. Inputs rounded to TF32 would be far outside this.
    error = (2**-49 if dtype == "float64" else 2**-20) * (depth + 8)
    return inputs, {"transposeA": flips[0], "transposeB": flips[1]}, Array(a @ b, dtype, 1, error)


def counted(**arrays):
    return {**arrays, "count": Array(np.asarray(len(next(iter(arrays.values())).data)), "int64")}


def filter_of(draw):
    x = draw.array(draw.pick(*ALL), draw.shape(1, 3))
    mask = draw.array("bool", x.data.shape[: draw.integer(1, x.data.ndim)])
    return [x, mask], {}, counted(values=Array(x.data[mask.data], x.dtype))


def nonzero(draw):
    mask = draw.array("bool", draw.shape())
    return [mask], {}, counted(indices=Array(np.flatnonzero(mask.data), "int64"))


def unique(draw):
    x = draw.keys(draw.pick(*ALL), draw.shape(1, 1)[0])
    values, counts = np.unique(x.data, return_counts=True)
    return [x], {}, counted(values=Array(values, x.dtype), counts=Array(counts, "int64"))


def group_by(draw):
    shape = draw.shape(1, draw.pick(1, 2))
    keys, values = draw.keys(draw.pick(*ALL), shape[0]), draw.array(draw.pick(*ALL), shape, draw.pick(0, 0.01))
    op, skips = draw.pick("sum", "sum", "mean", "min", "max", "count"), draw.pick(False, True)
    distinct, groups = np.unique(keys.data, return_inverse=True)
    order = np.argsort(groups, kind="stable")
    starts, rows = np.searchsorted(groups[order], np.arange(len(distinct))), values.data[order]
    is_kept = rows == rows if skips else np.full(rows.shape, True)
    counts = np.add.reduceat(is_kept.astype("int64"), starts)
    if op == "count":
        result = Array(counts, "int64")
    elif op in ("min", "max"):
        result = Array(getattr(np, f"f{op}" if skips else f"{op}imum").reduceat(rows, starts), values.dtype)
    else:
        dtype = (sum_dtype if op == "sum" else mean_dtype)(values.dtype)
        kept = np.where(is_kept, rows, np.zeros_like(rows)).astype("float64" if dtype in FLOATS else dtype)
        sums = np.add.reduceat(kept, starts)
        result = Array(sums if op == "sum" else sums / counts, dtype, 2, 1e-15 * float(np.nan_to_num(np.abs(kept)).max()) * len(rows))
    return [keys, values], {"op": op, "skipNaN": skips}, counted(keys=Array(distinct, keys.dtype), values=result)


def table_and_keys(draw, dtypes):
    length, shape = draw.length(draw.most), draw.shape(1, 2)
    both = draw.keys(draw.pick(*dtypes), length + int(np.prod(shape)))
    return Array(both.data[:length], both.dtype), Array(both.data[length:].reshape(shape), both.dtype)


def lookup(draw):
    table, keys = table_and_keys(draw, ALL)
    distinct, firsts = np.unique(table.data, return_index=True)
    at = np.minimum(np.searchsorted(distinct, keys.data), len(distinct) - 1)
    is_found = (distinct[at] == keys.data) | ((distinct[at] != distinct[at]) & (keys.data != keys.data))
    return [table, keys], {}, Array(np.where(is_found, firsts[at], -1), "int64")


def search_sorted(draw):
    (table, x), side = table_and_keys(draw, NUMBERS), draw.pick("left", "right")
    rising = np.sort(table.data.astype("float32") if table.dtype == "float16" else table.data)
    return [Array(rising, table.dtype), x], {"side": side}, Array(np.searchsorted(rising, x.data, side), "int64")


OF_FLOATS = {
    **{name: getattr(np, name) for name in ("floor", "ceil", "trunc", "tan", "log1p", "expm1")},
    **{f"a{name}": getattr(np, f"arc{name}") for name in ("sin", "cos", "tan")},
    "round": lambda x: np.floor(x + 0.5),
    "erf": np.vectorize(math.erf),
}

CASES = {
    **{name: partial(elementwise, function, FLOATS, 1) for name, function in OF_FLOATS.items()},
    **{name: partial(elementwise, getattr(np, name), NUMBERS, 2) for name in ("add", "subtract", "multiply", "maximum")},
    "isNaN": partial(elementwise, np.isnan, FLOATS, 1, result="bool"),
    "isFinite": partial(elementwise, np.isfinite, FLOATS, 1, result="bool"),
    "less": partial(elementwise, np.less, ALL, 2, result="bool"),
    "sign": partial(elementwise, np.sign, NUMBERS, 1),
    "mod": partial(elementwise, np.fmod, NUMBERS, 2),
    "atan2": partial(elementwise, np.arctan2, FLOATS, 2),
    "clip": partial(elementwise, np.clip, NUMBERS, 3),
    "where": where,
    "sum": partial(reduction, "sum", sum_dtype),
    "mean": partial(reduction, "mean", mean_dtype),
    "variance": partial(reduction, "var", mean_dtype),
    **{name: partial(reduction, name, str) for name in ("min", "max")},
    **{name: partial(position, name) for name in ("argmin", "argmax")},
    **{case.__name__: case for case in (quantile, cumsum, histogram, gather, scatter, transpose, concat, arange)},
    **{case.__name__: case for case in (matmul, nonzero, unique, lookup)},
    "slice": slice_of,
    "filter": filter_of,
    "groupBy": group_by,
    "searchSorted": search_sorted,
}
