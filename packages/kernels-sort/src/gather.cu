#include <array>
#include <kernels/gather.hpp>
#include <warpdock/divisor.hpp>
#include <warpdock/each.hpp>

#if WD_CUDA
template <typename Word, typename Index>
struct GatherWords {
  __device__ Word load(int64_t at) const {
    const auto [row, column] = width.divide(at);
    const uint64_t index = int64_t{indices[row]};
    return index < rows ? x[index * width.value + column] : fill;
  }
  __device__ void store(int64_t at, Word word) const { out[at] = word; }

  Word* out;
  const Word* x;
  const Index* indices;
  uint64_t rows;
  wd::Divisor width;
  Word fill;
};

// `fill` has the element repeated, so that a word of any width can be cut from it.
template <typename Index>
void gatherRows(const wd::Call& call, void* out, const void* x, const wd::Input<Index>& indices,
                uint64_t rows, int64_t rowBytes, uint4 fill) {
  const auto gatherWords = [&](auto word) {
    using Word = decltype(word);
    const wd::Divisor width(rowBytes / sizeof(Word));
    std::memcpy(&word, &fill, sizeof word);
    wd::moveEach(wd::Workspace(call), indices.size * width.value,
                 GatherWords<Word, Index>{static_cast<Word*>(out), static_cast<const Word*>(x), indices.data,
                                          rows, width, word});
  };
  wd::withWidestWord(gatherWords, out, x, rowBytes);
}
#endif

template <typename T, typename Index>
void GatherKernel<T, Index>::run(const wd::Call& call) const {
  // As unsigned numbers, negative indices are past the end too.
  const uint64_t rows = x.extent(0);
  const int64_t width = out.size / indices.size;
#if WD_CUDA
  std::array<T, sizeof(uint4) / sizeof(T)> fills;
  fills.fill(fill);
  gatherRows(call, out.data, x.data, indices, rows, width * sizeof(T), wd::bitCast<uint4>(fills));
#else
  call.parallelFor(indices.size, wd::divideUp(1 << 15, width), [&](int64_t begin, int64_t end) {
    for (int64_t row = begin; row < end; ++row) {
      const uint64_t index = int64_t{indices.data[row]};
      if (index < rows) {
        std::copy_n(x.data + index * width, width, out.data + row * width);
      } else {
        std::fill_n(out.data + row * width, width, fill);
      }
    }
  });
#endif
}
