// The lengths of rows and queries, which turn a dot product into a cosine or a distance.
#pragma once

#include "exact.cuh"

// What a pair's cost needs to know of one of its vectors.
template <typename T>
union Terms {
  Sum<T> squares;
  // For a cosine, one over the length, as a sum of two floats. Those digits keep the multiples of one vector
  // tied. It is 0 for a zero vector, and NaN for one that is too long or too short for float32.
  float2 scale;
};

template <typename T>
struct Length {
  __device__ void add(uint4 words) {
    if constexpr (kHasExtremes<T>) bits |= words.x | words.y | words.z | words.w;
    for (const Sum<T> value : Unit<T>(words).values) squares = addProduct(value, value, squares);
  }

  __device__ Length operator+(Length other) const { return {squares + other.squares, bits | other.bits}; }

  __device__ Terms<T> termsFor(Metric metric) const {
    Terms<T> terms;
    constexpr uint32_t kAllButSigns = sizeof(T) == 4 ? 0x7fffffff : 0x7fff7fff;
    if (metric != Metric::cosine) {
      terms.squares = squares;
    } else if ((bits & kAllButSigns) != 0 && !isModerate(squares)) {
      terms.scale = {NAN, 0};
    } else {
      const double scale = squares == 0 ? 0 : rsqrt(static_cast<double>(squares));
      const float high = scale;
      terms.scale = {high, static_cast<float>(scale - high)};
    }
    return terms;
  }

  Sum<T> squares = 0;
  // The bits of all its elements together, which tell zeros from squares that vanished.
  uint32_t bits = 0;
};

// A group of threads takes each line: up to a warp, or the whole block.
template <typename T>
__global__ void __launch_bounds__(1024)
    measureLines(wd::Factor<T> lines, Metric metric, Terms<T>* terms, int group) {
  wd::awaitEarlierWork();
  const int64_t line = int64_t{blockIdx.x} * (blockDim.x / group) + threadIdx.x / group;
  const int64_t first = threadIdx.x % group * 16, end = line < lines.side ? lines.depth * sizeof(T) : 0;
  Length<T> length;
  const auto addAll = [&](auto isAligned) {
#pragma unroll 4
    for (int64_t offset = first; offset < end; offset += group * 16)
      length.add(unitAt<isAligned>(lines.data + line * lines.pitch, offset, end));
  };
  lines.isAlignedTo(16) ? addAll(std::true_type{}) : addAll(std::false_type{});
  length = wd::sumOfLanes(length, min(group, wd::kWarp));
  if (group > wd::kWarp) {
    __shared__ uint2 warps[wd::kWarp];
    if (threadIdx.x % wd::kWarp == 0) warps[threadIdx.x / wd::kWarp] = wd::bitCast<uint2>(length);
    __syncthreads();
    length = wd::sumOfLanes(wd::bitCast<Length<T>>(warps[threadIdx.x % wd::kWarp]));
  }
  if (first == 0 && line < lines.side) terms[line] = length.termsFor(metric);
}

template <typename T>
void measure(const wd::Workspace& work, const wd::Factor<T>& lines, Metric metric, Terms<T>* terms) {
  const int64_t bytes = lines.depth * sizeof(T);
  const int group = bytes > 16384 && lines.side < 2048 ? 1024 : lanesFor(bytes),
            threads = std::max(group, kPairThreads);
  work.launchEarly({wd::divideUp(lines.side * group, threads), threads}, measureLines<T>, lines, metric,
                   terms, group);
}

// Many tiles would each measure the same rows, so then they are measured once beforehand, if there is room.
template <typename T>
const Terms<T>* measuredRows(wd::Workspace& work, const Search<T>& search) {
  if (search.queryCount < 512 || search.rowCount > 1 << 20) return nullptr;
  Terms<T>* const terms = work.take<Terms<T>>(search.rowCount);
  measure(work, search.vectorFactor(), search.metric, terms);
  return terms;
}
