// For products with very few columns, and for tiny matrices, of which a tile would be mostly empty. Threads
// read the factors where they are, and several share the depth of each row.
#pragma once

#include "../product.hpp"

constexpr int kDirectThreads = 256;

// A task is one row of a product and a few of its columns. A block has `tasks` of them, with `members`
// threads for each.
struct DirectLayout {
  int tasks, members;
  int64_t count;
  wd::Divisor blocks, groups, rows;
};

template <typename T, int kColumns>
__global__ void __launch_bounds__(kDirectThreads)
    multiplyRows(const __grid_constant__ Product<T> product, DirectLayout layout) {
  wd::awaitEarlierWork();
  using Sum = wd::Wide<T>;
  constexpr int kInFlight = kColumns == 1 ? 8 : 4;
  // Neighbouring threads read neighbouring elements of the tall factor.
  const bool areMembersAdjacent = product.a.first.along == wd::Along::depth;
  const int adjacent = areMembersAdjacent ? layout.members : layout.tasks;
  const int low = threadIdx.x & (adjacent - 1), high = threadIdx.x >> (__ffs(adjacent) - 1);
  const int member = areMembersAdjacent ? low : high, memberStride = areMembersAdjacent ? 1 : adjacent;
  const auto [split, block] = layout.blocks.divide(blockIdx.x);
  const int64_t task = block * layout.tasks + (areMembersAdjacent ? high : low);
  const auto [line, group] = layout.groups.divide(std::min(task, layout.count - 1));
  const auto [matrix, row] = layout.rows.divide(line);
  const wd::Factor<T> a = product.a.at(matrix).from(row, split * product.segment, product.segment);
  const wd::Factor<T> b =
      product.b.at(matrix).from(group * kColumns, split * product.segment, product.segment);

  Sum sums[kColumns] = {};
  const T *fromA = a.data + member * a.depthStride(), *fromB = b.data + member * b.depthStride();
  const int64_t stepA = layout.members * a.depthStride(), stepB = layout.members * b.depthStride();
  const auto addSteps = [&](auto count) {
    T left[count], right[count][kColumns];
#pragma unroll
    for (int i = 0; i < count; ++i, fromA += stepA, fromB += stepB) {
      left[i] = *fromA;
#pragma unroll
      for (int j = 0; j < kColumns; ++j) right[i][j] = j == 0 || j < b.side ? fromB[j * b.sideStride()] : T{};
    }
#pragma unroll
    for (int i = 0; i < count; ++i) {
#pragma unroll
      for (int j = 0; j < kColumns; ++j) sums[j] = fma(wd::widen(left[i]), wd::widen(right[i][j]), sums[j]);
    }
  };
  int steps = (static_cast<int>(a.depth) - member + layout.members - 1) >> (__ffs(layout.members) - 1);
#pragma unroll 1
  for (; steps >= kInFlight; steps -= kInFlight) addSteps(std::integral_constant<int, kInFlight>{});
#pragma unroll 1
  for (; steps > 0; --steps) addSteps(std::integral_constant<int, 1>{});

  __shared__ Sum shared[kColumns][kDirectThreads];
  int members = layout.members;
#pragma unroll 1
  for (; members * memberStride > wd::kWarp && members > 1; members /= 2) {
    for (int j = 0; j < kColumns; ++j) shared[j][threadIdx.x] = sums[j];
    __syncthreads();
    for (int j = 0; j < kColumns && member < members / 2; ++j)
      sums[j] += shared[j][threadIdx.x + members / 2 * memberStride];
    __syncthreads();
  }
#pragma unroll 1
  for (; members > 1; members /= 2) {
    for (Sum& sum : sums) sum += __shfl_down_sync(~0u, sum, members / 2 * memberStride);
  }
  if (member > 0 || task >= layout.count) return;
#pragma unroll
  for (int j = 0; j < kColumns; ++j) {
    if (j < b.side) product.put(split, product.positionOf(matrix, row, group * kColumns + j), sums[j]);
  }
}

template <int kColumns, typename T>
void multiplyDirectly(wd::Workspace& work, Product<T>& product) {
  constexpr int64_t kLeastSteps = 8;
  const int64_t enoughThreads =
      int64_t{work.call().device().processor_count} * work.call().device().threads_per_processor;
  const int64_t groups = wd::divideUp(product.columns(), kColumns),
                count = product.batch() * product.rows() * groups;
  // Along the depth, a warp shares each long row. Along the side, a warp's threads need rows of their own.
  const bool isAlongDepth = product.a.first.along == wd::Along::depth;
  const int64_t wanted = std::max<int64_t>(isAlongDepth ? wd::kWarp : 1, enoughThreads / count);
  const int most = isAlongDepth ? kDirectThreads : kDirectThreads / wd::powerOfTwoFrom(count, 1, wd::kWarp);
  const int members = wd::powerOfTwoFrom(std::min(wanted, product.depth() / kLeastSteps), 1, most);
  const int64_t blocks = wd::divideUp(count * members, kDirectThreads);
  const DirectLayout layout{
      kDirectThreads / members,   members, count, wd::Divisor(blocks), wd::Divisor(groups),
      wd::Divisor(product.rows())};
  product.inSplits(
      work, 2 * enoughThreads / (blocks * kDirectThreads), 4 * kLeastSteps * members, [&](int64_t splits) {
        work.launchEarly({blocks * splits, kDirectThreads}, multiplyRows<T, kColumns>, product, layout);
      });
}
