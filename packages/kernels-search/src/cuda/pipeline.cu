// The pass for long, aligned rows of 8 or 16 bits, on cards of compute capability 9.0. A block stays on its
// multiprocessor and takes tile after tile. Its warps have three jobs, which overlap: eight multiply, eight
// turn the previous tile's sums into what the pass keeps, and one starts the copies.
#include <warpdock/cuda/stages.cuh>

#include "tiles.cuh"

using wd::detail::kLineBytes, wd::detail::tensorMapOf;

constexpr int kTileLines = wd::WarpgroupShape::kRows;

// The two blocks of a cluster share their queries.
template <int kBlocks>
using Stages = wd::detail::Stages<2 * kTileLines, kBlocks>;

constexpr int kTeamThreads = wd::WarpgroupShape::kThreads, kPipelineThreads = 2 * kTeamThreads + wd::kWarp;

// The barriers at which the two teams hand the tile to each other. Number 0 is that of __syncthreads.
enum class Handover { sumsWritten = 1, sumsRead };

template <Handover kBarrier>
__device__ void announce() {
  asm volatile("bar.arrive %0, %1;" ::"n"(static_cast<int>(kBarrier)), "n"(2 * kTeamThreads) : "memory");
}

template <Handover kBarrier>
__device__ void await() {
  asm volatile("bar.sync %0, %1;" ::"n"(static_cast<int>(kBarrier)), "n"(2 * kTeamThreads) : "memory");
}

template <typename T, int kBlocks>
struct PipelineMemory {
  Stages<kBlocks> stages;
  TileSums<T, kTileLines, kTileLines> tile;
};

// The blocks of a cluster take neighbouring rows of one tile of `grid`.
template <typename T, int kBlocks>
struct Pipeline {
  struct Task {
    TilePlace place;
    int split;
  };

  __device__ void fetch(Stages<kBlocks>& stages) const {
    uint32_t slab = 0;
    for (uint32_t index = firstTask(); index < tasks; index += taskStep()) {
      const auto [place, split] = taskAt(index);
      const int ownLine = blockIdx.x % kBlocks * (kTileLines / kBlocks);
      for (int own = 0; own < slabs; ++own) {
        const auto stage = stages.fill(slab++);
        const int byte = (split * slabs + own) * kLineBytes;
        stage.copy(0, rows, byte, place.firstRow);
        stage.template copy<true>(kTileLines + ownLine, queries, byte, place.firstQuery + ownLine);
      }
    }
  }

  __device__ void multiply(PipelineMemory<T, kBlocks>& memory) const {
    uint32_t slab = 0;
    for (uint32_t index = firstTask(); index < tasks; index += taskStep()) {
      const auto [place, split] = taskAt(index);
      TileLengths<T, Product<T, wd::WarpgroupShape, false>> lengths(pass, place, pass.queryTerms);
      wd::detail::WarpgroupSums<T> sums(0, 0);
#pragma unroll 1
      for (int own = 0; own < slabs; ++own, ++slab) {
        const uint4* const stage = memory.stages.await(slab);
        sums.start(stage);
        if (own > 0) memory.stages.release(slab - 1);
        lengths.observe(stage);
      }
      sums.finish();
      memory.stages.release(slab - 1);

      if (index != firstTask()) await<Handover::sumsRead>();
      sums.visit([&](int row, int query, Sum<T> sum) { memory.tile.at(query, row) = sum; });
      lengths.writeTo(memory.tile, pass.search.metric);
      announce<Handover::sumsWritten>();
      if (splits.count > 1) splits.storeLength(pass, place, split, lengths.measured);
    }
  }

  __device__ void keep(TileSums<T, kTileLines, kTileLines>& tile) const {
    for (uint32_t index = firstTask(); index < tasks; index += taskStep()) {
      const auto [place, split] = taskAt(index);
      await<Handover::sumsWritten>();
      if (splits.count == 1)
        keepTile<kTeamThreads>(pass, tile, place);
      else
        splits.template storeSums<kTeamThreads>(pass, place, split, tile);
      if (index + taskStep() < tasks) announce<Handover::sumsRead>();
    }
  }

  static __device__ uint32_t firstTask() { return blockIdx.x / kBlocks; }
  static __device__ uint32_t taskStep() { return gridDim.x / kBlocks; }

  __device__ Task taskAt(uint32_t index) const {
    const int split = splits.count > 1 ? index / grid.count() : 0, ownRow = blockIdx.x % kBlocks * kTileLines;
    TilePlace place = grid.placeOf(pass, index - split * grid.count());
    place.firstRow += ownRow;
    place.rows = std::clamp(place.rows - ownRow, 0, +kTileLines);
    return {place, split};
  }

  CUtensorMap rows, queries;
  Pass<T> pass;
  TileGrid grid;
  Splits<T> splits;
  uint32_t tasks;
  // Of each task.
  int slabs;
};

template <typename T, int kBlocks>
__global__ void __launch_bounds__(kPipelineThreads, 1) __cluster_dims__(kBlocks)
    scanInPipeline(const __grid_constant__ Pipeline<T, kBlocks> pipeline) {
  extern __shared__ __align__(1024) uint4 tileMemory[];
  auto& memory = *reinterpret_cast<PipelineMemory<T, kBlocks>*>(tileMemory);
  memory.stages.initialise(kTeamThreads / wd::kWarp);
  wd::awaitEarlierWork();
  // The shuffle shows the compiler that a warp takes one branch as a whole.
  const int team = __shfl_sync(~0u, threadIdx.x / kTeamThreads, 0);
  if (team == 0) {
    pipeline.multiply(memory);
  } else if (team == 1) {
    pipeline.keep(memory.tile);
  } else {
    if (threadIdx.x % wd::kWarp == 0) pipeline.fetch(memory.stages);
    __syncwarp();
  }
  if constexpr (kBlocks > 1) memory.stages.syncCluster();
}

template <int kBlocks, typename T>
void launchClusters(const wd::Workspace& work, const Pass<T>& pass, const Splits<T>& splits) {
  const TileGrid grid(pass, kBlocks * kTileLines, kTileLines);
  const uint32_t tasks = grid.count() * splits.count;
  const Pipeline<T, kBlocks> pipeline{tensorMapOf(pass.search.vectorFactor(), kTileLines),
                                      tensorMapOf(pass.search.queryFactor(), kTileLines / kBlocks),
                                      pass,
                                      grid,
                                      splits,
                                      tasks,
                                      static_cast<int>(splits.depth * sizeof(T) / kLineBytes)};
  const int64_t clusters = std::min<int64_t>(tasks, work.call().device().processor_count / kBlocks);
  work.launchEarly({clusters * kBlocks, kPipelineThreads, sizeof(PipelineMemory<T, kBlocks>)},
                   scanInPipeline<T, kBlocks>, pipeline);
}

template <typename T>
void launchPipeline(const wd::Workspace& work, const Pass<T>& pass, const Splits<T>& splits) {
  // The driver would refuse to describe the arrays, which have no memory yet.
  if (work.isPlanning()) return;
  // With an odd number of tiles of rows, the last cluster has an idle block.
  const int64_t down = TileGrid(pass, kTileLines, kTileLines).down;
  if (down % 2 == 0 || down > 16)
    launchClusters<2>(work, pass, splits);
  else
    launchClusters<1>(work, pass, splits);
}

#define INSTANTIATE(T) template void launchPipeline(const wd::Workspace&, const Pass<T>&, const Splits<T>&)
INSTANTIATE(wd::float16);
INSTANTIATE(wd::bfloat16);
INSTANTIATE(int8_t);
