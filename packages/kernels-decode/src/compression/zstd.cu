#include <zstd.h>

#include <kernels/decompressZstd.hpp>

#include "block.hpp"

template <typename T>
void DecompressZstdKernel<T>::run(const wd::Call& call) const {
  // Making a decoder's state takes as long as decoding a small block, so a task has several blocks.
  const int64_t count = blocks.extent(0), grain = wd::divideUp(count, 16 * call.device().processor_count);
  call.parallelFor(count, grain, [&](int64_t begin, int64_t end) {
    ZSTD_DCtx* const decoder = ZSTD_createDCtx();
    for (int64_t index = begin; index < end; ++index) {
      const Block block = Table<Block>{blocks.data}[index];
      damaged.data[index].bits =
          block.codec == kZstd &&
          (!decoder || !block.fits(Memory(source), Memory(target)) ||
           ZSTD_decompressDCtx(decoder, target.data + block.to, block.bytes, source.data + block.from,
                               block.storedBytes) != static_cast<size_t>(block.bytes));
    }
    ZSTD_freeDCtx(decoder);
  });
}
