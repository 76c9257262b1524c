// Chooses a kernel by the product's shape alone, so that the bits of a result don't depend on where its
// inputs lie.
#pragma once

#include "direct.cuh"
#include "tiles.cuh"

// Two stages of each fit in 64 KiB. The wide tiles reuse each element most, and there an aligned copy of a
// factor costs little.
using WideForHalves = Tiling<wd::TileShape<256, 128, 64, 64, 64, 16>, 1>;
using WideForFloats = Tiling<wd::TileShape<128, 128, 64, 64, 64, 16>, 2>;
using MediumForHalves = Tiling<wd::TileShape<128, 64, 64, 32, 128, 4>, 3>;
using MediumForFloats = Tiling<wd::TileShape<128, 64, 64, 32, 64, 4>, 3>;
using MediumForDoubles = Tiling<wd::TileShape<128, 64, 64, 32, 64, 4>, 2>;
template <typename T>
using Narrow = Tiling<wd::TileShape<128, 16, 32, 16, sizeof(T) == 2 ? 128 : 64, 4>, 4>;
using Small = Tiling<wd::TileShape<32, 32, 32, 32, 64, 4>, 12>;

template <typename T>
void multiplyOurselves(wd::Workspace& work, Product<T>& product) {
  constexpr bool kIsHalf = sizeof(T) == 2;
  using Medium = std::conditional_t<kIsHalf, MediumForHalves,
                                    std::conditional_t<sizeof(T) == 4, MediumForFloats, MediumForDoubles>>;
  using Wide =
      std::conditional_t<kIsHalf, WideForHalves, std::conditional_t<sizeof(T) == 4, WideForFloats, Medium>>;
  const int64_t rows = product.rows(), columns = product.columns();
  // Reading 16-bit floats one at a time is slower than the memory, so whole lines of them take a tile even
  // for one column.
  const bool prefersTiles = kIsHalf && product.a.first.pitch % 8 == 0 && rows >= 64 && product.depth() >= 64;
  if (columns == 1 && !prefersTiles) return multiplyDirectly<1>(work, product);
  if ((columns <= 4 && !prefersTiles) || rows <= 8) return multiplyDirectly<4>(work, product);
  if (rows <= 64) return multiplyInTiles<Small>(work, product);
  if (columns <= (kIsHalf ? 16 : 32)) return multiplyInTiles<Narrow<T>>(work, product);

  const int64_t wideTiles = tilesOf<Wide>(product),
                resident = work.call().device().processor_count * Wide::kBlocks;
  const bool wastesLittle = 3 * wideTiles * Wide::kRows * Wide::kColumns <=
                            4 * tilesOf<Medium>(product) * Medium::kRows * Medium::kColumns;
  const bool fillsCard = 4 * wideTiles * wd::divideUp(product.depth(), 2048) >= 3 * resident;
  // Few wide tiles fit at once, so nothing hides the start and the end of a shallow one.
  const bool isDeep = product.depth() >= (kIsHalf ? 384 : 64);
  return wastesLittle && fillsCard && isDeep ? multiplyInTiles<Wide>(work, product)
                                             : multiplyInTiles<Medium>(work, product);
}
