// The pass that finds the one best row for many points of up to four floats, such as positions or colours. A
// pair is only a few instructions, so a thread keeps whole queries to itself, and no lanes have to compare.
#pragma once

#include "costs.cuh"

constexpr int kPointRows = 256, kPointsPerThread = 4, kPointQueries = kPointsPerThread * kScanThreads;

template <typename T>
bool suitsPoints(const Pass<T>& pass) {
  const Search<T>& search = pass.search;
  return pass.keep == Keep::best && !pass.queryTerms && !search.mask && search.dimension <= 4 &&
         search.queryCount >= kPointQueries / 2;
}

template <typename T>
__device__ float4 loadPoint(const T* data, int dimension) {
  const auto at = [&](int index) { return index < dimension ? wd::widen(data[index]) : 0.f; };
  return {at(0), at(1), at(2), at(3)};
}

// No cost of two such points is NaN or infinite.
inline __device__ bool isOrdinary(float4 point) {
  return fabsf(point.x) + fabsf(point.y) + fabsf(point.z) + fabsf(point.w) < 0x1p60f;
}

template <typename T, bool kSubtracts>
__device__ float costOfPoints(float4 row, float4 query) {
  float sum = addTerm<T>(row.x, query.x, 0, kSubtracts);
  sum = addTerm<T>(row.y, query.y, sum, kSubtracts);
  sum = addTerm<T>(row.z, query.z, sum, kSubtracts);
  sum = addTerm<T>(row.w, query.w, sum, kSubtracts);
  return kSubtracts ? sum : -sum;
}

template <typename T, bool kSubtracts>
__global__ void __launch_bounds__(kScanThreads)
    scanPoints(const __grid_constant__ Pass<T> pass, TileGrid grid) {
  wd::awaitEarlierWork();
  __shared__ float4 rows[kPointRows];
  const Search<T>& search = pass.search;
  const TilePlace place = grid.placeOf(pass, blockIdx.x);
  bool areOrdinary = true;
  for (int row = threadIdx.x; row < place.rows; row += kScanThreads) {
    rows[row] = loadPoint(search.vector(place.firstRow + row), search.dimension);
    areOrdinary &= isOrdinary(rows[row]);
  }
  // Threads past the last query repeat it.
  const auto queryOf = [&](int i) {
    return place.firstQuery + min(i * kScanThreads + threadIdx.x, place.queries - 1);
  };
  float4 queries[kPointsPerThread];
  float least[kPointsPerThread];
  int best[kPointsPerThread] = {};
#pragma unroll
  for (int i = 0; i < kPointsPerThread; ++i) {
    queries[i] = loadPoint(search.query(queryOf(i)), search.dimension);
    areOrdinary &= isOrdinary(queries[i]);
  }
  areOrdinary = __syncthreads_and(areOrdinary);
#pragma unroll
  for (float& cost : least) cost = areOrdinary ? INFINITY : NAN;

  if (areOrdinary) {
#pragma unroll 4
    for (int row = 0; row < place.rows; ++row) {
#pragma unroll
      for (int i = 0; i < kPointsPerThread; ++i) {
        const float cost = costOfPoints<T, kSubtracts>(rows[row], queries[i]);
        if (cost < least[i]) least[i] = cost, best[i] = row;
      }
    }
  } else {
    for (int row = 0; row < place.rows; ++row) {
#pragma unroll
      for (int i = 0; i < kPointsPerThread; ++i) {
        float cost = costOfPoints<T, kSubtracts>(rows[row], queries[i]);
        // A dot product may have overflowed on the way to a score that float32 can hold.
        if (kHasExtremes<T> && !kSubtracts && __any_sync(~0u, !isfinite(cost))) {
          const float exact = exactCostsApart(search, !isfinite(cost), queryOf(i), place.firstRow + row);
          if (!isfinite(cost)) cost = exact;
        }
        // Any number replaces NaN, and NaN replaces nothing.
        if (!(cost >= least[i]) && cost == cost) least[i] = cost, best[i] = row;
      }
    }
  }
#pragma unroll
  for (int i = 0; i < kPointsPerThread; ++i) {
    if (i * kScanThreads + threadIdx.x < place.queries)
      atomicMin(static_cast<unsigned long long*>(pass.out) + queryOf(i),
                matchOf(keyOf(least[i]), place.firstRow + best[i]));
  }
}

template <typename T>
void launchPoints(const wd::Workspace& work, const Pass<T>& pass) {
  const TileGrid grid(pass, kPointRows, kPointQueries);
  work.launchEarly({grid.count(), kScanThreads}, pass.subtracts ? scanPoints<T, true> : scanPoints<T, false>,
                   pass, grid);
}
