#pragma once

#include <warpdock/divisor.hpp>
#include <warpdock/pack.hpp>

#include "selection.cuh"

struct MaskWords {
  __device__ uint32_t operator()(int64_t first, int lane) const {
    uint32_t bits = 0;
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const int64_t position = std::min(first + lane * kWordRows + 16 * half, size - 1);
      const auto quads = wd::bitCast<wd::Pack<uint32_t, 4>>(wd::loadPack<16>(mask, size, position));
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        // The first line leaves the top bit of each byte that isn't 0, and the product gathers those four.
        const uint32_t quad = quads.elements[i],
                       tops = (((quad & 0x7f7f7f7f) + 0x7f7f7f7f) | quad) & 0x80808080;
        bits |= tops * 0x00204081 >> 28 << (16 * half + 4 * i);
      }
    }
    return bits;
  }

  const wd::bool8* mask;
  int64_t size;
};

// For rows of one word.
template <typename Word>
struct KeepWords {
  __device__ Word load(int64_t row) const { return x[row]; }
  __device__ void store(int64_t place, int64_t, Word word) const { out[place] = word; }

  Word* out;
  const Word* x;
};

// For rows of a few words, a thread takes each word, and looks up its row's place.
template <typename Word>
struct KeepRows {
  __device__ wd::Placed<Word> load(int64_t at) const {
    const auto [row, column] = width.divide(at);
    const uint64_t word = row / uint64_t{kWordRows};
    const uint32_t bits = selection.words[word], bit = 1u << (row & (kWordRows - 1));
    const int64_t place = selection.countBefore(word) + __popc(bits & (bit - 1));
    return {bits & bit ? x[at] : Word{}, bits & bit ? place * width.value + column : -1};
  }
  __device__ void store(int64_t, const wd::Placed<Word>& loaded) const { loaded.storeIn(out); }

  Word* out;
  const Word* x;
  Selection selection;
  wd::Divisor width;
};

struct ListRows {
  __device__ bool load(int64_t) const { return true; }
  __device__ void store(int64_t place, int64_t row, bool) const { indices[place] = row; }

  int64_t* indices;
};

constexpr int kCopyThreads = 256, kCopyItems = 8;

// Wide rows are listed first, so that the time depends only on those that are kept.
template <typename Word>
__global__ void __launch_bounds__(kCopyThreads)
    copyListedRows(Word* out, const Word* x, const int64_t* indices, const int64_t* count,
                   wd::Divisor width) {
  wd::awaitEarlierWork();
  constexpr int64_t kTile = kCopyThreads * kCopyItems;
  const int64_t size = *count * width.value;
  for (int64_t first = blockIdx.x * kTile + threadIdx.x; first < size; first += gridDim.x * kTile) {
    Word words[kCopyItems];
#pragma unroll
    for (int i = 0; i < kCopyItems; ++i) {
      const auto [place, column] = width.divide(std::min(first + i * kCopyThreads, size - 1));
      words[i] = x[indices[place] * width.value + column];
    }
#pragma unroll
    for (int i = 0; i < kCopyItems; ++i) {
      if (first + i * kCopyThreads < size) out[first + i * kCopyThreads] = words[i];
    }
  }
}

inline void filterRows(wd::Workspace& work, const wd::Input<wd::bool8>& mask, int64_t* count, void* out,
                       const void* x, int64_t rowBytes) {
  const Selection selection = selectRows(work, mask.size, MaskWords{mask.data, mask.size}, count);
  const bool isWide = rowBytes >= 64 && mask.size * rowBytes >= 4 << 20;
  int64_t* const indices = work.take<int64_t>(isWide ? mask.size : 0);
  if (isWide) moveSelected(work, selection, ListRows{indices});
  const auto keep = [&](auto word) {
    using Word = decltype(word);
    const KeepWords<Word> words{static_cast<Word*>(out), static_cast<const Word*>(x)};
    const int64_t width = rowBytes / sizeof(Word);
    if (width == 1) return moveSelected(work, selection, words);
    if (isWide) {
      const int64_t blocks = std::min<int64_t>(wd::divideUp(mask.size * width, kCopyThreads * kCopyItems),
                                               32 * work.call().device().processor_count);
      return work.launchEarly({blocks, kCopyThreads}, copyListedRows<Word>, words.out, words.x, indices,
                              count, wd::Divisor(width));
    }
    wd::moveEach(work, mask.size * width, KeepRows<Word>{words.out, words.x, selection, wd::Divisor(width)});
  };
  wd::withWidestWord(keep, out, x, rowBytes);
}

inline void listRows(wd::Workspace& work, const wd::Input<wd::bool8>& mask, int64_t* count,
                     int64_t* indices) {
  moveSelected(work, selectRows(work, mask.size, MaskWords{mask.data, mask.size}, count), ListRows{indices});
}
