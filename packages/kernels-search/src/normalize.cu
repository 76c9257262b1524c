#include <kernels/normalize.hpp>
#include <warpdock/launch.hpp>
#include <warpdock/visit.hpp>

// Squares are summed as doubles, in which no float32 overflows or vanishes.
template <typename T>
WD_FUNCTION double squareOf(T element) {
  const double value = wd::widen(element);
  return value * value;
}

WD_FUNCTION double scaleFor(double squares) { return squares == 0 ? 0 : 1 / std::sqrt(squares); }

#if WD_CUDA
constexpr int kThreads = 256;

// `lanes` threads take each row: a power of two up to a warp, or the block. The second read is from the
// cache.
template <typename T>
__global__ void __launch_bounds__(kThreads)
    normalizeRows(T* out, const T* x, int64_t rows, int64_t length, int lanes) {
  wd::awaitEarlierWork();
  const int64_t row = (int64_t{blockIdx.x} * kThreads + threadIdx.x) >> (__ffs(lanes) - 1),
                start = row * length;
  const int lane = threadIdx.x & (lanes - 1);
  const int64_t end = row < rows ? length : 0;
  double squares = 0;
  wd::visitPart(x + start, length, 0, end, lane, lanes,
                [&](T element, int64_t) { squares += squareOf(element); });
  for (int step = 1; step < min(lanes, wd::kWarp); step *= 2) squares += __shfl_xor_sync(~0u, squares, step);
  __shared__ double ofWarps[kThreads / wd::kWarp];
  if (threadIdx.x % wd::kWarp == 0) ofWarps[threadIdx.x / wd::kWarp] = squares;
  __syncthreads();
  if (lanes == kThreads) {
    squares = 0;
    for (double part : ofWarps) squares += part;
  }
  const double scale = scaleFor(squares);
  constexpr int kInFlight = 8;
  for (int64_t first = lane; first < end; first += kInFlight * lanes) {
    T elements[kInFlight];
#pragma unroll
    for (int i = 0; i < kInFlight; ++i)
      elements[i] = first + i * lanes < end ? x[start + first + i * lanes] : T{};
#pragma unroll
    for (int i = 0; i < kInFlight; ++i) {
      if (first + i * lanes < end)
        out[start + first + i * lanes] = wd::narrow<T>(static_cast<float>(wd::widen(elements[i]) * scale));
    }
  }
}
#else
#include <warpdock/cpu/vectorised.hpp>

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
  const double scale = scaleFor(squares);
  for (int64_t i = 0; i < length; ++i) out[i] = wd::narrow<T>(static_cast<float>(wd::widen(x[i]) * scale));
}
#endif

template <typename T>
void NormalizeKernel<T>::run(const wd::Call& call) const {
  const int64_t length = x.extent(-1), rows = x.size / length;
#if WD_CUDA
  int lanes = 1;
  while (lanes < wd::kWarp && 8 * lanes < length) lanes *= 2;
  if (length > 8 * kThreads) lanes = kThreads;
  wd::launchEarly(call, {wd::divideUp(rows * lanes, kThreads), kThreads}, normalizeRows<T>, out.data, x.data,
                  rows, length, lanes);
#else
  call.parallelFor(rows, wd::divideUp(1 << 16, length), [&](int64_t begin, int64_t end) {
    wd::vectorised([&] {
      for (int64_t row = begin; row < end; ++row)
        normalizeRow(out.data + row * length, x.data + row * length, length);
    });
  });
#endif
}
