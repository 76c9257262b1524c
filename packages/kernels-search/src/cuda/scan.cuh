// Chooses the tiles of a pass, and launches it.
#pragma once

#include "layout.hpp"
#include "one_query.cuh"
#include "points.cuh"
#include "short_rows.cuh"
#include "tiles.cuh"

// With slabs of 64 bytes before sm_80, two blocks fit in a multiprocessor's 64 KiB. With those of 128 they
// fit in the 100 KiB of most later cards. `kBlocks` of them fit in its registers.
template <int kTileRows, int kTileQueries, int kWarpRows, int kWarpQueries, int kResident,
          int kSlabBytes = 128>
struct Tiles {
  static constexpr int kRows = kTileRows, kQueries = kTileQueries, kBlocks = kResident;
  using Early = wd::TileShape<kRows, kQueries, kWarpRows, kWarpQueries, 64, 1>;
  using Shape = wd::TileShape<kRows, kQueries, kWarpRows, kWarpQueries, kSlabBytes, 1>;
};

// Only for differences, where each row of a tile costs plain arithmetic, even if it lies past the last.
using FewestRows = Tiles<kFewestRows, 128, kFewestRows, 32, 4>;
using FewRows = Tiles<32, 128, 32, 32, 4>;
// So few lines need long slabs, to have enough reads in flight.
using FewOfBoth = Tiles<32, 32, 16, 16, 4, 256>;
using Queries16 = Tiles<128, 16, 32, 16, 4>;
using Queries32 = Tiles<128, 32, 32, 32, 4>;
template <typename T>
using Queries64 = Tiles<128, 64, 64, 32, 3, sizeof(T) == 4 ? 64 : 128>;
template <typename T>
struct WarpgroupTiles {
  static constexpr int kRows = 128, kQueries = 128, kBlocks = kWarpgroupBlocks<T>;
  using Shape = wd::WarpgroupShape;
  using Early = Shape;
};

template <typename T>
constexpr bool kHasWarpgroupTiles = !std::is_same_v<T, uint8_t>;

template <typename T>
constexpr bool kHasPipeline = kHasWarpgroupTiles<T> && sizeof(T) < 4;

template <typename T, typename Tiles, bool kSubtracts>
__global__ void __launch_bounds__(kScanThreads, Tiles::kBlocks)
    scanTiles(const __grid_constant__ Pass<T> pass, TileGrid grid, Splits<T> splits, int stages) {
#if __CUDA_ARCH__ >= 800
  scanOwnTiles<T, typename Tiles::Shape, kSubtracts>(pass, grid, splits, stages);
#else
  scanOwnTiles<T, typename Tiles::Early, kSubtracts>(pass, grid, splits, stages);
#endif
}

// How a multiprocessor's shared memory is divided among blocks, when a pass has so many tasks.
template <typename T, typename Tiles, bool kSubtracts>
struct Occupancy {
  Occupancy(const wd_device& device, int64_t depth, int64_t tasks = INT32_MAX) {
    using Late = Product<T, typename Tiles::Shape, kSubtracts>;
    const bool isEarly = device.compute_capability < 80;
    const int stageBytes =
        isEarly ? Product<T, typename Tiles::Early, kSubtracts>::kStageBytes : Late::kStageBytes;
    const int tileBytes = sizeof(TileSums<T, Tiles::kRows, Tiles::kQueries>);
    // From sm_80 on, the driver keeps a kibibyte of each block's share.
    const int kept = isEarly ? 0 : 1024, total = device.shared_memory_per_block + kept;
    const auto blocksWith = [&](int stages) {
      return total / (std::max(stages * stageBytes + Late::kExtraBytes, tileBytes) + kept);
    };
    // Where the memory is the limit, a third stage is worth more than a fourth block.
    const int64_t slabs = wd::divideUp(depth * sizeof(T), Tiles::Shape::kSlabBytes);
    const bool prefersStages = slabs > 4 && blocksWith(3) >= 3 && (sizeof(T) < 4 || Tiles::kQueries == 16);
    blocks = std::min<int64_t>(
        {blocksWith(prefersStages ? 3 : 2), Tiles::kBlocks, wd::divideUp(tasks, device.processor_count)});
    const int room = total / std::max(blocks, 1) - kept - Late::kExtraBytes;
    stages = std::clamp<int64_t>(std::min<int64_t>(room / stageBytes, slabs + 1), 2, 4);
    sharedBytes = std::max(stages * stageBytes + Late::kExtraBytes, tileBytes);
  }

  int blocks, stages;
  size_t sharedBytes;
};

// Calls use(Tiles{}, whether they subtract) for a tiling that is a matrix product.
template <typename T, typename Use>
void withTiles(Tiling tiling, bool subtracts, Use use) {
  if constexpr (!kIsInteger<T>) {
    if (tiling == Tiling::fewestRows) return use(FewestRows{}, std::true_type{});
    if (subtracts)
      return tiling == Tiling::fewRows || tiling == Tiling::fewOfBoth ? use(FewRows{}, std::true_type{})
                                                                      : use(Queries32{}, std::true_type{});
  }
  if constexpr (kHasWarpgroupTiles<T>) {
    if (tiling == Tiling::queries128 || tiling == Tiling::pipeline)
      return use(WarpgroupTiles<T>{}, std::false_type{});
  }
  if (tiling == Tiling::fewRows) return use(FewRows{}, std::false_type{});
  if (tiling == Tiling::fewOfBoth) return use(FewOfBoth{}, std::false_type{});
  if (tiling == Tiling::queries16) return use(Queries16{}, std::false_type{});
  if (tiling == Tiling::queries32) return use(Queries32{}, std::false_type{});
  use(Queries64<T>{}, std::false_type{});
}

template <typename T>
Tiling tilingFor(const wd_device& device, const Search<T>& search, bool subtracts) {
  const int64_t rows = search.rowCount, queries = search.queryCount;
  if (streamsRows(search)) return Tiling::oneQuery;
  if (hasShortRows(search)) return rows <= 96 && queries > 16 ? Tiling::shortAndFewRows : Tiling::shortRows;
  if (subtracts && rows <= kFewestRows && queries > rows) return Tiling::fewestRows;
  if (rows <= 32 && queries <= 32 && search.rowBytes() >= 2048) return Tiling::fewOfBoth;
  if (rows <= (sizeof(T) == 4 && device.compute_capability != 90 ? 96 : 64) && queries > rows)
    return Tiling::fewRows;
  if (queries <= 16) return Tiling::queries16;
  if (queries <= 32 || Occupancy<T, Queries64<T>, false>(device, search.dimension).blocks < 2)
    return Tiling::queries32;
  if (kHasPipeline<T> && device.compute_capability == 90 && !subtracts && search.isAligned() &&
      search.rowBytes() >= 512 && queries > 64)
    return Tiling::pipeline;
  // A wide tile of float32 is alone on its multiprocessor, so nothing hides the start and the end of a
  // shallow one.
  const bool paysOff = sizeof(T) < 4 || (search.dimension >= 80 && queries > 64);
  return kHasWarpgroupTiles<T> && device.compute_capability == 90 && paysOff ? Tiling::queries128
                                                                             : Tiling::queries64;
}

// The elements of each split, which are whole slabs.
template <typename T>
int64_t splitDepth(const Search<T>& search, int64_t splits) {
  constexpr int64_t kSlab = 128 / sizeof(T);
  return wd::divideUp(search.dimension, splits * kSlab) * kSlab;
}

template <typename T>
Layout wantedLayout(const wd_device& device, const Search<T>& search, int64_t rows, bool subtracts) {
  Layout layout{tilingFor(device, search, subtracts)};
  const int64_t slabs = search.rowBytes() / 128, processors = device.processor_count;
  if (layout.tiling == Tiling::shortRows || layout.tiling == Tiling::shortAndFewRows) return layout;
  if (layout.tiling == Tiling::oneQuery) {
    const int64_t tiles = wd::divideUp(rows, oneQueryRowsFor(search.rowBytes())),
                  resident = kOneQueryBlocks * processors;
    return {layout.tiling, 0, static_cast<int>(std::min(4 * resident / tiles, slabs / 64))};
  }
  withTiles<T>(layout.tiling, subtracts, [&](auto tiles, auto kSubtracts) {
    using Tiles = decltype(tiles);
    const int64_t resident = (layout.tiling == Tiling::pipeline
                                  ? 1
                                  : Occupancy<T, Tiles, kSubtracts>(device, search.dimension).blocks) *
                             processors;
    const int64_t down = wd::divideUp(rows, Tiles::kRows),
                  across = wd::divideUp(search.queryCount, Tiles::kQueries);
    const int64_t whole = down * across / resident * resident / down, others = (across - whole) * down;
    // The launch that adds them up takes as long as a dozen slabs, and each split a fifth of a slab more. A
    // slab of differences counts as eight.
    const int64_t length = kSubtracts ? 8 * slabs : slabs;
    if (others == 0 || length < (whole > 0 || 2 * others > processors ? 48 : 20)) return;
    layout.wholeQueries = whole * Tiles::kQueries;
    layout.splits = std::min<int64_t>(
        {resident / others, static_cast<int64_t>(std::sqrt(5 * length)), length / 3, slabs});
  });
  return layout;
}

template <typename T>
Layout layoutFor(const wd_device& device, const Search<T>& search, int64_t rows, bool subtracts) {
  constexpr int64_t kMostSplitBytes = 16 << 20;
  const Layout wanted = wantedLayout(device, search, rows, subtracts);
  if (wanted.splits < 2) return {wanted.tiling};
  const int64_t bytes = Splits<T>::bytesOfOne(rows, search.queryCount - wanted.wholeQueries);
  const int64_t most = std::min<int64_t>(wanted.splits, kMostSplitBytes / bytes);
  if (most < 2) return {wanted.tiling};
  const int splits = wd::divideUp(search.dimension, splitDepth(search, most));
  return {wanted.tiling, wanted.wholeQueries, splits, static_cast<size_t>(splits * bytes)};
}

template <typename T>
void launchTiles(const wd::Workspace& work, const Pass<T>& pass, Tiling tiling, const Splits<T>& splits) {
  const wd_device& device = work.call().device();
  if constexpr (kHasPipeline<T>) {
    if (tiling == Tiling::pipeline) return launchPipeline(work, pass, splits);
  }
  withTiles<T>(tiling, pass.subtracts, [&](auto tiles, auto kSubtracts) {
    using Tiles = decltype(tiles);
    const TileGrid grid(pass, Tiles::kRows, Tiles::kQueries);
    const Occupancy<T, Tiles, kSubtracts> occupancy(device, splits.depth,
                                                    int64_t{grid.count()} * splits.count);
    wd::Grid blocks{int64_t{grid.count()} * splits.count, Tiles::Shape::kThreads, occupancy.sharedBytes};
    // An odd count lets the blocks take turns at the few columns of tiles that may be repeated.
    if (kSubtracts)
      blocks.blocks = std::min<int64_t>(blocks.blocks, 8 * device.processor_count * occupancy.blocks + 1);
    if constexpr (std::is_same_v<Tiles, WarpgroupTiles<T>>) {
      launchWarpgroupTiles(work, blocks, pass, grid, splits, occupancy.stages);
    } else {
      work.launchEarly(blocks, scanTiles<T, Tiles, kSubtracts>, pass, grid, splits, occupancy.stages);
    }
  });
}

template <typename T>
void scanInSplits(const wd::Workspace& work, const Pass<T>& pass, Tiling tiling, int count, void* scratch) {
  const Splits<T> splits(pass, count, splitDepth(pass.search, count), scratch);
  if (tiling == Tiling::oneQuery)
    launchOneQuery(work, pass, splits);
  else
    launchTiles(work, pass, tiling, splits);
  if (count == 1) return;
  if (pass.search.rowCount <= 96) return launchMerge<32, 32>(work, pass, splits);
  launchMerge<128, 16>(work, pass, splits);
}

template <typename T>
void scan(const wd::Workspace& work, const Pass<T>& pass, const Layout& layout, void* scratch) {
  if constexpr (!kIsInteger<T>) {
    if (suitsPoints(pass)) return launchPoints(work, pass);
  }
  if (layout.tiling == Tiling::shortRows) return launchShortRows<256, 64>(work, pass);
  if (layout.tiling == Tiling::shortAndFewRows) return launchShortRows<32, 256>(work, pass);
  const int64_t whole = layout.wholeQueries, queries = pass.search.queryCount;
  if (whole > 0) scanInSplits(work, pass.batch(0, whole), layout.tiling, 1, scratch);
  if (whole < queries) scanInSplits(work, pass.batch(whole, queries), layout.tiling, layout.splits, scratch);
}

// Each dtype has a file in scans, because nvcc takes long over one and gives a file only one core.
#define INSTANTIATE_SCAN(T)                                                     \
  template Layout layoutFor(const wd_device&, const Search<T>&, int64_t, bool); \
  template void scan(const wd::Workspace&, const Pass<T>&, const Layout&, void*)
