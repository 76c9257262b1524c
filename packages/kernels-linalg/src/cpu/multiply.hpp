// The cores take tiles of the result in turn. A product with one column has no reuse to gain from a tile, and
// is read once.
#pragma once

#include <atomic>
#include <warpdock/tile_product.hpp>

#include "../product.hpp"

// The same interface as a tile's, for one column.
template <typename T>
class ColumnProduct {
  using Sum = wd::Wide<T>;

 public:
  static constexpr int64_t kRows = 2048, kColumns = 1;

  // `b` lies along the depth, as every single line does.
  void multiply(const wd::Factor<T>& a, const wd::Factor<T>& b) {
    const int64_t rows = std::min(a.side, kRows);
    wd::vectorised([&] {
      if (a.along == wd::Along::depth) {
        for (int64_t row = 0; row < rows; ++row) sums_[row] = dot(a.data + row * a.pitch, b.data, a.depth);
        return;
      }
      std::fill_n(sums_, rows, Sum{0});
      for (int64_t k = 0; k < a.depth; ++k)
        addScaled(sums_, a.data + k * a.pitch, wd::widen(b.data[k]), rows);
    });
  }

  const Sum* sumsOf(int64_t row) const { return sums_ + row; }

 private:
  static void addScaled(Sum* __restrict sums, const T* __restrict x, Sum scale, int64_t count) {
    for (int64_t i = 0; i < count; ++i) sums[i] = std::fma(wd::widen(x[i]), scale, sums[i]);
  }

  // Interleaved sums, so that the loop vectorises.
  static Sum dot(const T* a, const T* b, int64_t depth) {
    constexpr int kLanes = 32;
    Sum total = 0;
    int64_t k = 0;
    if (depth >= kLanes) {
      Sum lanes[kLanes] = {};
      for (; k + kLanes <= depth; k += kLanes) {
        for (int lane = 0; lane < kLanes; ++lane)
          lanes[lane] = std::fma(wd::widen(a[k + lane]), wd::widen(b[k + lane]), lanes[lane]);
      }
      for (int lane = 0; lane < kLanes / 4; ++lane)
        total += (lanes[lane] + lanes[lane + 8]) + (lanes[lane + 16] + lanes[lane + 24]);
    }
    for (; k < depth; ++k) total = std::fma(wd::widen(a[k]), wd::widen(b[k]), total);
    return total;
  }

  Sum sums_[kRows];
};

// In the order of the result's memory. `position` is that of the tile's first sum.
template <typename Tile, typename T>
void store(const Product<T>& product, const Tile& tile, int64_t split, int64_t position, int64_t rows,
           int64_t columns) {
  const auto storeTo = [&, rowStride = product.rowStride,
                        columnStride = product.columnStride](auto* __restrict to) {
    using Out = std::remove_reference_t<decltype(*to)>;
    if (columnStride == 1) {
      for (int64_t row = 0; row < rows; ++row) {
        for (int64_t column = 0; column < columns; ++column)
          to[row * rowStride + column] = wd::narrow<Out>(tile.sumsOf(row)[column]);
      }
      return;
    }
    for (int64_t column = 0; column < columns; ++column) {
      for (int64_t row = 0; row < rows; ++row)
        to[column * columnStride + row] = wd::narrow<Out>(tile.sumsOf(row)[column]);
    }
  };
  if (product.partials) return storeTo(product.partials + split * product.size + position);
  storeTo(product.out + position);
}

template <typename Tile, typename T>
void multiplyInTiles(wd::Workspace& work, Product<T>& product) {
  // These are constants, so that the order of a sum doesn't depend on the number of cores.
  constexpr int64_t kEnoughTasks = 64, kLeastWork = 1 << 20, kLeastDepth = 2048;
  const int64_t down = wd::divideUp(product.rows(), Tile::kRows),
                across = wd::divideUp(product.columns(), Tile::kColumns);
  const int64_t tiles = product.batch() * down * across,
                shares = wd::divideUp(product.size * product.depth(), kLeastWork);
  product.inSplits(work, std::min(kEnoughTasks, shares) / tiles, kLeastDepth, [&](int64_t splits) {
    const int64_t tasks = tiles * splits, grain = wd::divideUp(tasks, shares);
    const int64_t cores = std::min<int64_t>({work.call().device().processor_count, tasks, shares});
    Tile* const rooms = work.take<Tile>(cores);
    const auto doTask = [&](Tile& tile, int64_t task) {
      const int64_t left = task % across * Tile::kColumns, top = task / across % down * Tile::kRows;
      const int64_t split = task / (across * down) % splits, matrix = task / (across * down * splits);
      const auto a = product.a.at(matrix).from(top, split * product.segment, product.segment);
      const auto b = product.b.at(matrix).from(left, split * product.segment, product.segment);
      tile.multiply(a, b);
      wd::vectorised([&] {
        store(product, tile, split, product.positionOf(matrix, top, left), std::min(a.side, Tile::kRows),
              std::min(b.side, Tile::kColumns));
      });
    };
    std::atomic<int64_t> next = 0;
    work.parallelFor(cores, 1, [&](int64_t core, int64_t) {
      for (int64_t first; (first = next.fetch_add(grain)) < tasks;) {
        for (int64_t task = first; task < std::min(tasks, first + grain); ++task) doTask(rooms[core], task);
      }
    });
  });
}

template <typename T>
void multiplyOurselves(wd::Workspace& work, Product<T>& product) {
  if (product.columns() == 1) return multiplyInTiles<ColumnProduct<T>>(work, product);
  multiplyInTiles<wd::TileProduct<T>>(work, product);
}
