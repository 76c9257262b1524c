// The cost of one pair, as it is reported, by a group of a warp's lanes. The order of the sums doesn't depend
// on the alignment, so equal rows tie.
#pragma once

#include <warpdock/lanes.hpp>
#include <warpdock/tile_product.hpp>

#include "../search.hpp"

constexpr int kPairThreads = 256, kWarpsPerBlock = kPairThreads / wd::kWarp;

// The elements of 16 bytes, as floats, or as words of four bytes.
template <typename T>
struct Unit {
  static constexpr int kCount = kIsInteger<T> ? 4 : 16 / sizeof(T);

  __device__ explicit Unit(uint4 unit) {
    std::conditional_t<kIsInteger<T>, int32_t, T> elements[kCount];
    memcpy(elements, &unit, sizeof unit);
#pragma unroll
    for (int i = 0; i < kCount; ++i) values[i] = wd::widen(elements[i]);
  }

  Sum<T> values[kCount];
};

inline __device__ float addProduct(float a, float b, float sum) { return fmaf(a, b, sum); }
inline __device__ int32_t addProduct(int32_t a, int32_t b, int32_t sum) { return __dp4a(a, b, sum); }

// Only floats are ever subtracted. A distance of int8 is exact when it is made from products.
template <typename T>
__device__ Sum<T> addTerm(Sum<T> a, Sum<T> b, Sum<T> sum, bool subtracts) {
  if constexpr (std::is_same_v<T, uint8_t>)
    return sum + __popc(a ^ b);
  else
    return !kIsInteger<T> && subtracts ? addProduct(a - b, a - b, sum) : addProduct(a, b, sum);
}

// The unit that begins `offset` bytes into a line, with zeros from `end` on.
template <bool kIsAligned>
__device__ uint4 unitAt(const void* line, int64_t offset, int64_t end) {
  const char* const from = static_cast<const char*>(line) + offset;
  if constexpr (kIsAligned)
    return *reinterpret_cast<const uint4*>(from);
  else
    return wd::loadUnit(from, std::min<int64_t>(end - offset, 16));
}

// The same for a unit with 16 bytes of its line on each side. Two wide loads take half as long as four or
// five narrow ones.
inline __device__ uint4 innerUnitAt(const void* line, int64_t offset) {
  const uintptr_t address = reinterpret_cast<uintptr_t>(line) + offset;
  const uint4* const aligned = reinterpret_cast<const uint4*>(address / 16 * 16);
  const uint4 low = __ldg(aligned), high = __ldg(aligned + 1);
  uint32_t words[] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
#pragma unroll
  for (int i = 0; i < 6; ++i) words[i] = address & 8 ? words[i + 2] : words[i];
#pragma unroll
  for (int i = 0; i < 5; ++i) words[i] = address & 4 ? words[i + 1] : words[i];
#pragma unroll
  for (int i = 0; i < 4; ++i) words[i] = __funnelshift_r(words[i], words[i + 1], 8 * address);
  return {words[0], words[1], words[2], words[3]};
}

// So many lanes share a pair, each with about four units.
WD_FUNCTION int lanesFor(int64_t rowBytes) { return wd::powerOfTwoFrom(rowBytes / 64, 1, wd::kWarp); }

template <bool kIsAligned, int kInFlight, typename T>
__device__ Sums<Sum<T>> sumUnits(Metric metric, const T* vector, const T* query, int64_t begin, int64_t end,
                                 int lanes) {
  const bool needsSquares =
      !std::is_same_v<T, uint8_t> && (metric == Metric::cosine || (kIsInteger<T> && metric == Metric::l2));
  Sums<Sum<T>> sums;
  const auto add = [&](uint4 ofVector, uint4 ofQuery) {
    const Unit<T> a(ofVector), b(ofQuery);
#pragma unroll
    for (int i = 0; i < a.kCount; ++i) {
      const Sum<T> x = a.values[i], y = b.values[i];
      sums.sum = addTerm<T>(x, y, sums.sum, metric == Metric::l2);
      if (!needsSquares) continue;
      sums.vectorSquares = addProduct(x, x, sums.vectorSquares);
      sums.querySquares = addProduct(y, y, sums.querySquares);
    }
  };
  const int step = lanes * 16;
  int64_t offset = begin + (threadIdx.x & (lanes - 1)) * 16;
  if (!kIsAligned && kInFlight > 1 && end - begin >= 4 * step) {
    add(unitAt<false>(vector, offset, end), unitAt<false>(query, offset, end));
#pragma unroll kInFlight
    for (offset += step; offset + 32 <= end; offset += step)
      add(innerUnitAt(vector, offset), innerUnitAt(query, offset));
  }
#pragma unroll kInFlight
  for (; offset < end; offset += step)
    add(unitAt<kIsAligned>(vector, offset, end), unitAt<kIsAligned>(query, offset, end));
  if (kIsInteger<T> && metric == Metric::l2) sums.sum = sums.vectorSquares + sums.querySquares - 2 * sums.sum;
  return sums;
}

// This lane's share of the bytes from `begin`, a multiple of 16, to `end`. With kIsRare it gives the
// same with less code.
template <bool kIsRare = false, typename T>
__device__ Sums<Sum<T>> shareOf(const Search<T>& search, int64_t query, int64_t row, int64_t begin,
                                int64_t end, int lanes) {
  const T *const a = search.vector(row), *const b = search.query(query);
  if constexpr (kIsRare)
    return sumUnits<false, 1>(search.metric, a, b, begin, end, lanes);
  else
    return search.isAligned() ? sumUnits<true, 4>(search.metric, a, b, begin, end, lanes)
                              : sumUnits<false, 2>(search.metric, a, b, begin, end, lanes);
}

// It is rarely needed, and out of line so that it costs its callers no registers.
template <typename T>
__device__ __noinline__ float float64Cost(Metric metric, const T* vector, const T* query, int64_t dimension,
                                          int lanes) {
  return wd::sumOfLanes(float64Sums(vector, query, dimension, threadIdx.x & (lanes - 1), lanes), lanes)
      .cost(metric);
}

// For a whole warp, from each lane's share.
template <typename T>
__device__ float costFromShares(const Search<T>& search, int64_t query, int64_t row, Sums<Sum<T>> share,
                                int lanes) {
  const Metric metric = search.metric;
  const Sums<Sum<T>> sums = metric == Metric::cosine ? wd::sumOfLanes(share, lanes)
                                                     : Sums<Sum<T>>{wd::sumOfLanes(share.sum, lanes)};
  float cost = sums.cost(metric);
  if constexpr (kHasExtremes<T>) {
    const bool isExtreme = needsFloat64<T>(metric, sums);
    if (__any_sync(~0u, isExtreme)) {
      const float wide =
          float64Cost(metric, search.vector(row), search.query(query), search.dimension, lanes);
      if (isExtreme) cost = wide;
    }
  }
  return cost;
}

// For a whole warp. Each lane that `asks` gets the cost of its own pair.
template <bool kIsRare = false, typename T>
__device__ float exactCosts(const Search<T>& search, bool asks, int64_t query, uint32_t row) {
  const int lanes = lanesFor(search.rowBytes()), lane = threadIdx.x % wd::kWarp, groups = wd::kWarp / lanes;
  const unsigned askers = __ballot_sync(~0u, asks);
  const int count = __popc(askers), turn = __popc(askers & ((1u << lane) - 1));
  float result = 0;
#pragma unroll 1
  for (int done = 0; done < count; done += groups) {
    const int served = min(done + lane / lanes, count - 1);
    // Usually the askers are the first lanes, and then no search for them is needed.
    const int asker = askers & (askers + 1) ? __fns(askers, 0, served + 1) : served;
    const int64_t itsQuery = __shfl_sync(~0u, query, asker), itsRow = __shfl_sync(~0u, row, asker);
    const auto share = shareOf<kIsRare>(search, itsQuery, itsRow, 0, search.rowBytes(), lanes);
    const float cost = costFromShares(search, itsQuery, itsRow, share, lanes);
    const float own = __shfl_sync(~0u, cost, (turn - done) * lanes);
    if (turn >= done) result = own;
  }
  return result;
}
