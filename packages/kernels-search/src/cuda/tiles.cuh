// The pass as a matrix product, with a block for each tile.
#pragma once

#include "splits.cuh"

// Three products on the tensor cores are quicker than one in plain arithmetic only on the data-centre cards.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
constexpr bool kSplitsFloats = true;
#else
constexpr bool kSplitsFloats = false;
#endif

template <typename T, typename Shape, bool kSubtracts>
constexpr wd::Terms kTermsOf =
    kSubtracts                   ? wd::Terms::squaredDifferences
    : std::is_same_v<T, uint8_t> ? wd::Terms::differingBits
    : sizeof(T) == 4 && (kSplitsFloats || std::is_same_v<Shape, wd::WarpgroupShape>)
        ? wd::Terms::splitProducts
        : wd::Terms::products;

// The host sees the sizes of plain arithmetic, whose stages are never the smaller.
template <typename T, typename Shape, bool kSubtracts>
using Product = wd::TileProduct<T, Shape, wd::Along::depth, wd::Along::depth, kTermsOf<T, Shape, kSubtracts>>;

// Split products lose the digits of the smallest floats. This notices a line that has no others, and it stops
// reading at the first ordinary one.
struct TinyLine {
  template <typename Product>
  __device__ void observe(const uint4* stage, int line) {
    if (!(bits & kHighExponents))
      Product::visitLine(stage, line, [&](uint4 unit) { bits |= unit.x | unit.y | unit.z | unit.w; });
  }

  __device__ bool isTiny() const { return !(bits & kHighExponents) && bits << 1 != 0; }

  // None of these is set in a float under 2^-95.
  static constexpr uint32_t kHighExponents = 0x70000000;
  uint32_t bits = 0;
};

// For the whole block, after it has written the sums. Those of a tiny line become NaN, so that they are
// scored again.
template <typename Tile>
__device__ void spoilTinyLines(Tile& tile, const TilePlace& place, TinyLine row, TinyLine query) {
  if (!__syncthreads_or(row.isTiny() || query.isTiny())) return;
  for (int i = 0; row.isTiny() && i < place.queries; ++i) tile.at(i, threadIdx.x) = NAN;
  __syncthreads();
  for (int i = 0; query.isTiny() && i < place.rows; ++i) tile.at(threadIdx.x, i) = NAN;
}

// The terms of a tile's lines, with a thread for each line. Rows that weren't measured before the pass are
// measured as their slabs go by.
template <typename T, typename Sums>
struct TileLengths {
  __device__ TileLengths(const Pass<T>& pass, const TilePlace& place, bool areNeeded)
      : areNeeded(areNeeded), measures(areNeeded && !pass.rowTerms && line() < place.rows) {
    if (areNeeded && pass.rowTerms && line() < place.rows) ofRow = pass.rowTerms[place.firstRow + line()];
    if (areNeeded && line() < place.queries) ofQuery = pass.queryTerms[place.firstQuery + line()];
  }

  __device__ void observe(const uint4* stage) {
    if (measures) Sums::visitLine(stage, line(), [&](uint4 unit) { measured.add(unit); });
  }

  template <typename Tile>
  __device__ void writeTo(Tile& tile, Metric metric) const {
    if (areNeeded && line() < Tile::kRows)
      tile.termsOfRow(line()) = measures ? measured.termsFor(metric) : ofRow;
    if (areNeeded && line() < Tile::kQueries) tile.queryTerms[line()] = ofQuery;
  }

  static __device__ int line() { return threadIdx.x; }

  bool areNeeded, measures;
  Terms<T> ofRow = {}, ofQuery = {};
  Length<T> measured;
};

template <typename T, typename Shape, bool kSubtracts>
__device__ void scanTile(const Pass<T>& pass, const TileGrid& grid, const Splits<T>& splits, uint32_t task,
                         uint4* memory, int stages) {
  using Tile = TileSums<T, Shape::kRows, Shape::kColumns>;
  using Sums = Product<T, Shape, kSubtracts>;
  constexpr bool kIsSplit = kTermsOf<T, Shape, kSubtracts> == wd::Terms::splitProducts;
  const Search<T>& search = pass.search;
  const int split = splits.count > 1 ? task / grid.count() : 0, line = threadIdx.x;
  const TilePlace place = grid.placeOf(pass, task - split * grid.count());
  if (kSubtracts && __syncthreads_and(pass.doubts.excludes(place.firstQuery + line % place.queries))) return;

  const bool watchesTiny = kIsSplit && search.metric == Metric::dot;
  TileLengths<T, Sums> lengths(pass, place, !kSubtracts && !std::is_same_v<T, uint8_t> && pass.queryTerms);
  TinyLine tinyRow, tinyQuery;
  Sums sums;
  const int64_t first = int64_t{split} * splits.depth;
  sums.add(search.vectorFactor().from(place.firstRow, first, splits.depth),
           search.queryFactor().from(place.firstQuery, first, splits.depth), memory, stages,
           [&](const uint4* stage) {
             lengths.observe(stage);
             if (watchesTiny && line < place.rows) tinyRow.observe<Sums>(stage, line);
             if (watchesTiny && line < place.queries) tinyQuery.observe<Sums>(stage, Shape::kRows + line);
           });

  Tile& tile = *reinterpret_cast<Tile*>(memory);
  sums.visit([&](int row, int query, Sum<T> sum) { tile.at(query, row) = sum; });
  lengths.writeTo(tile, search.metric);
  if constexpr (kIsSplit) spoilTinyLines(tile, place, tinyRow, tinyQuery);
  __syncthreads();
  if (splits.count == 1) return keepTile<Shape::kThreads>(pass, tile, place);
  splits.storeLength(pass, place, split, lengths.measured);
  splits.template storeSums<Shape::kThreads>(pass, place, split, tile);
}

// A pass by differences usually repeats a few queries or none, so its blocks are few, and each takes many
// tiles.
template <typename T, typename Shape, bool kSubtracts>
__device__ void scanOwnTiles(const Pass<T>& pass, const TileGrid& grid, const Splits<T>& splits, int stages) {
  wd::awaitEarlierWork();
  extern __shared__ __align__(1024) uint4 tileMemory[];
  if constexpr (kSubtracts) {
    if (pass.doubts.any && !*pass.doubts.any) return;
    for (uint32_t task = blockIdx.x; task < grid.count() * splits.count; task += gridDim.x)
      scanTile<T, Shape, true>(pass, grid, splits, task, tileMemory, stages);
  } else {
    scanTile<T, Shape, false>(pass, grid, splits, blockIdx.x, tileMemory, stages);
  }
}

// float32 needs twice the registers, and more shared memory.
template <typename T>
constexpr int kWarpgroupBlocks = sizeof(T) == 4 ? 1 : 2;

// These two are in warpgroup.cu and pipeline.cu, which alone are built for sm_90a.
template <typename T>
void launchWarpgroupTiles(const wd::Workspace& work, wd::Grid blocks, const Pass<T>& pass, TileGrid grid,
                          Splits<T> splits, int stages);

template <typename T>
void launchPipeline(const wd::Workspace& work, const Pass<T>& pass, const Splits<T>& splits);
