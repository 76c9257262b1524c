#include <kernels/normalize.hpp>
#include <warpdock/divisor.hpp>
#include <warpdock/each.hpp>
#include <warpdock/lanes.hpp>
#include <warpdock/map.hpp>
#include <warpdock/reduce.hpp>
#include <warpdock/workspace.hpp>

#include "row_scale.hpp"

#if WD_CUDA

// `lanes` threads take each row: a power of two up to a warp, or the block. The second read is from the
// cache.
template <typename T, int kThreads>
__global__ void __launch_bounds__(kThreads)
    normalizeRows(T* out, const T* x, int64_t rows, int64_t length, int lanes) {
  wd::awaitEarlierWork();
  const int64_t row = (int64_t{blockIdx.x} * kThreads + threadIdx.x) >> (__ffs(lanes) - 1),
                start = row * length;
  const int lane = threadIdx.x & (lanes - 1);
  const int64_t end = row < rows ? length : 0;
  double squares = wd::reducePart(ScaleOfRow<T>{}, x + start, end, lane, lanes);
  squares = wd::sumOfLanes(squares, min(lanes, wd::kWarp));
  __shared__ double ofWarps[kThreads / wd::kWarp];
  if (threadIdx.x % wd::kWarp == 0) ofWarps[threadIdx.x / wd::kWarp] = squares;
  __syncthreads();
  if (lanes == kThreads) {
    squares = 0;
    for (double part : ofWarps) squares += part;
  }
  const RowScale scale = RowScale::from(squares);
  constexpr int kInFlight = 8;
  for (int64_t first = lane; first < end; first += kInFlight * lanes) {
    T elements[kInFlight];
#pragma unroll
    for (int i = 0; i < kInFlight; ++i)
      elements[i] = first + i * lanes < end ? x[start + first + i * lanes] : T{};
#pragma unroll
    for (int i = 0; i < kInFlight; ++i) {
      if (first + i * lanes < end)
        out[start + first + i * lanes] = wd::narrow<T>(scale.times(wd::widen(elements[i])));
    }
  }
}

template <typename T>
void normalizeShortRows(wd::Workspace& work, const wd::Output<T>& out, const wd::Input<T>& x) {
  const int64_t length = x.extent(-1), rows = x.size / length;
  // A few long rows leave most of the card idle, so each gets the largest block.
  if (length > 16384 && rows < 1024)
    return work.launchEarly({rows, 1024}, normalizeRows<T, 1024>, out.data, x.data, rows, length, 1024);
  constexpr int kThreads = 256;
  const int lanes =
      length > 8 * kThreads ? kThreads : wd::powerOfTwoFrom(wd::divideUp(length, 8), 1, wd::kWarp);
  work.launchEarly({wd::divideUp(rows * lanes, kThreads), kThreads}, normalizeRows<T, kThreads>, out.data,
                   x.data, rows, length, lanes);
}
#else
template <typename T>
void normalizeRow(T* out, const T* x, int64_t length) {
  constexpr int kLanes = 8;
  double sums[kLanes] = {}, squares = 0;
  int64_t first = 0;
  for (; first + kLanes <= length; first += kLanes) {
    for (int i = 0; i < kLanes; ++i) sums[i] += squareOf(x[first + i]);
  }
  for (; first < length; ++first) squares += squareOf(x[first]);
  for (double sum : sums) squares += sum;
  const RowScale scale = RowScale::from(squares);
  for (int64_t i = 0; i < length; ++i) out[i] = wd::narrow<T>(scale.times(wd::widen(x[i])));
}

template <typename T>
void normalizeShortRows(wd::Workspace& work, const wd::Output<T>& out, const wd::Input<T>& x) {
  const int64_t length = x.extent(-1);
  work.parallelFor(x.size / length, wd::divideUp(1 << 16, length), [&](int64_t begin, int64_t end) {
    wd::vectorised([&] {
      for (int64_t row = begin; row < end; ++row)
        normalizeRow(out.data + row * length, x.data + row * length, length);
    });
  });
}
#endif

struct Scaled {
  WD_FUNCTION float operator()(float value) const { return scale->times(value); }

  const RowScale* scale;
};

template <typename T>
struct ScaleRows {
  WD_FUNCTION T load(int64_t at) const { return x[at]; }
  WD_FUNCTION void store(int64_t at, T element) const {
    out[at] = wd::narrow<T>(scales[length.quotientOf(at)].times(wd::widen(element)));
  }

  T* out;
  const T* x;
  const RowScale* scales;
  wd::Divisor length;
};

// A row this long is worth sharing among all the device's threads, and is worth a launch of its own.
constexpr int64_t kLeastShared = 1 << 20;

template <typename T>
void normalizeAll(wd::Workspace& work, const wd::Output<T>& out, const wd::Input<T>& x) {
  if (x.size == 0) return;
  const int64_t length = x.extent(-1), rows = x.size / length;
  const bool leavesCardIdle = WD_CUDA && rows < 48 && length >= 1 << 16;
  if (length < kLeastShared && !leavesCardIdle) return normalizeShortRows(work, out, x);
  // First, since that is where `reduce` has its scratch.
  work.take<char>(wd::reduceScratch(ScaleOfRow<T>{}, x, -1));
  RowScale* const scales = work.take<RowScale>(rows);
  if (work.isPlanning()) return;
  wd::reduce(work.call(), ScaleOfRow<T>{}, wd::Output<RowScale>(scales, &rows, 1, rows), x, -1);
  if (length < kLeastShared)
    return wd::moveEach(work, x.size, ScaleRows<T>{out.data, x.data, scales, wd::Divisor(length)});
  for (int64_t row = 0; row < rows; ++row) {
    wd::map(work.call(), Scaled{scales + row}, wd::Output<T>(out.data + row * length, &length, 1, length),
            wd::Input<T>(x.data + row * length, &length, 1, length));
  }
}

WD_DEFINE_WORK(Normalize, normalizeAll(work, out, x))
