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

template <typename T, bool kSubtracts>
__global__ void __launch_bounds__(kScanThreads)
    scanPoints(const __grid_constant__ Pass<T> pass, TileGrid grid) {
  wd::awaitEarlierWork();
  __shared__ float4 rows[kPointRows];
  const Search<T>& search = pass.search;
  const TilePlace place = grid.placeOf(pass, blockIdx.x);
  for (int row = threadIdx.x; row < place.rows; row += kScanThreads)
    rows[row] = loadPoint(search.vector(place.firstRow + row), search.dimension);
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
    least[i] = NAN;
  }
  __syncthreads();

#pragma unroll 2
  for (int row = 0; row < place.rows; ++row) {
    const float4 point = rows[row];
    float costs[kPointsPerThread], total = 0;
#pragma unroll
    for (int i = 0; i < kPointsPerThread; ++i) {
      float sum = addTerm<T>(point.x, queries[i].x, 0, kSubtracts);
      sum = addTerm<T>(point.y, queries[i].y, sum, kSubtracts);
      sum = addTerm<T>(point.z, queries[i].z, sum, kSubtracts);
      sum = addTerm<T>(point.w, queries[i].w, sum, kSubtracts);
      total += costs[i] = kSubtracts ? sum : -sum;
    }
    // A dot product may have overflowed on the way to a score that float32 can hold.
    if (kHasExtremes<T> && !kSubtracts && __any_sync(~0u, !isfinite(total))) {
#pragma unroll
      for (int i = 0; i < kPointsPerThread; ++i) {
        const float exact = exactCostsApart(search, !isfinite(costs[i]), queryOf(i), place.firstRow + row);
        if (!isfinite(costs[i])) costs[i] = exact;
      }
    }
#pragma unroll
    for (int i = 0; i < kPointsPerThread; ++i) {
      // Any number replaces NaN, and NaN replaces nothing.
      if (!(costs[i] >= least[i]) && costs[i] == costs[i]) least[i] = costs[i], best[i] = row;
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
