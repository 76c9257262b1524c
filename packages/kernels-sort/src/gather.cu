#include <kernels/gather.hpp>
#include <warpdock/workspace.hpp>

#if WD_CUDA
#include "cuda/each.cuh"

template <typename Word>
struct GatherWords {
  __device__ Word load(int64_t at) const {
    // 64-bit division takes several times as long.
    const int64_t row = width == 1 ? at
                        : (at | width) <= UINT32_MAX
                            ? static_cast<uint32_t>(at) / static_cast<uint32_t>(width)
                            : at / width;
    const uint64_t index = indices[row];
    return index < rows ? x[index * width + (at - row * width)] : Word{};
  }
  __device__ void store(int64_t at, Word word) const { out[at] = word; }

  Word* out;
  const Word* x;
  const int64_t* indices;
  uint64_t rows;
  int64_t width;
};

// Moves the widest of the words that both arrays' rows are aligned to.
template <typename Word, typename... Narrower>
void gatherWords(const wd::Call& call, void* out, const void* x, const wd::Input<int64_t>& indices,
                 uint64_t rows, int64_t rowBytes) {
  if constexpr (sizeof...(Narrower) > 0) {
    if ((reinterpret_cast<uintptr_t>(out) | reinterpret_cast<uintptr_t>(x) | rowBytes) % sizeof(Word) != 0)
      return gatherWords<Narrower...>(call, out, x, indices, rows, rowBytes);
  }
  const int64_t width = rowBytes / sizeof(Word);
  forEach(wd::Workspace(call), indices.size * width,
          GatherWords<Word>{static_cast<Word*>(out), static_cast<const Word*>(x), indices.data, rows, width});
}
#endif

template <typename T>
void GatherKernel<T>::run(const wd::Call& call) const {
  // As unsigned numbers, negative indices are past the end too.
  const uint64_t rows = x.extent(0);
  const int64_t width = out.size / indices.size;
#if WD_CUDA
  gatherWords<uint4, uint2, uint32_t, uint16_t, uint8_t>(call, out.data, x.data, indices, rows,
                                                         width * sizeof(T));
#else
  call.parallelFor(indices.size, wd::divideUp(1 << 15, width), [&](int64_t begin, int64_t end) {
    for (int64_t row = begin; row < end; ++row) {
      const uint64_t index = indices.data[row];
      if (index < rows) {
        std::copy_n(x.data + index * width, width, out.data + row * width);
      } else {
        std::fill_n(out.data + row * width, width, T{});
      }
    }
  });
#endif
}
