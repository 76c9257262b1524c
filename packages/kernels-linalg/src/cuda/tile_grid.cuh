// How a product is divided into tiles of its result and splits of its depth.
#pragma once

#include "../product.hpp"

struct TilePlace {
  uint32_t matrix, split;
  int64_t top, left;
};

struct TileGrid {
  // Blocks that run together take a patch this many tiles high, so that they share both factors in the cache.
  static constexpr uint32_t kPatchHeight = 8;

  template <typename T>
  TileGrid(const Product<T>& product, int height, int width, int64_t splits)
      : down(wd::divideUp(product.rows(), height)),
        across(wd::divideUp(product.columns(), width)),
        splits(splits) {}

  __device__ TilePlace placeOf(uint32_t task, int height, int width) const {
    const uint32_t tiles = down * across, tile = task % tiles, part = task / tiles;
    const uint32_t patchTop = tile / (kPatchHeight * across) * kPatchHeight;
    const uint32_t patchHeight = min(kPatchHeight, down - patchTop), inPatch = tile - patchTop * across;
    return {part / splits, part % splits, int64_t{patchTop + inPatch % patchHeight} * height,
            int64_t{inPatch / patchHeight} * width};
  }

  uint32_t down, across, splits;
};

template <typename T>
int64_t tilesOf(const Product<T>& product, int height, int width) {
  return product.batch() * wd::divideUp(product.rows(), height) * wd::divideUp(product.columns(), width);
}

// Calls use(kAlongA, kAlongB), with constants for how the two factors lie.
template <typename T, typename Use>
void withLayouts(const Product<T>& product, Use use) {
  const auto withLayout = [](const Factors<T>& factors, auto use) {
    if (factors.first.along == wd::Along::depth)
      return use(std::integral_constant<wd::Along, wd::Along::depth>{});
    use(std::integral_constant<wd::Along, wd::Along::side>{});
  };
  withLayout(product.a,
             [&](auto kAlongA) { withLayout(product.b, [&](auto kAlongB) { use(kAlongA, kAlongB); }); });
}
