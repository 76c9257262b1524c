#include <kernels/scatter.hpp>
#include <warpdock/workspace.hpp>

#if WD_CUDA
#include "scatter/card.cuh"
#endif

template <typename Index>
void scatterRows(wd::Workspace& work, char* target, int64_t length, const wd::Input<Index>& indices,
                 const char* rows, int64_t rowBytes, [[maybe_unused]] bool areDistinct) {
#if WD_CUDA
  const auto scatterWords = [&](auto word) {
    using Word = decltype(word);
    scatterOnCard(work, indices, length, areDistinct,
                  Move<Word>{reinterpret_cast<Word*>(target), reinterpret_cast<const Word*>(rows),
                             wd::Divisor(rowBytes / sizeof(Word))});
  };
  wd::withWidestWord(scatterWords, target, rows, rowBytes);
#else
  // Each core owns a range of the target and goes through all the indices in order, so the last wins.
  const int64_t cores = indices.size * rowBytes < (1 << 18) ? 1 : work.call().device().processor_count;
  work.parallelFor(length, wd::divideUp(length, cores), [&](int64_t begin, int64_t end) {
    for (int64_t position = 0; position < indices.size; ++position) {
      const int64_t row = indices.data[position];
      if (row >= begin && row < end)
        std::memcpy(target + row * rowBytes, rows + position * rowBytes, rowBytes);
    }
  });
#endif
}

WD_DEFINE_WORK_2(Scatter, if (target.size > 0)
                              scatterRows(work, reinterpret_cast<char*>(target.data), target.extent(0),
                                          indices, reinterpret_cast<const char*>(rows.data),
                                          target.size / target.extent(0) * sizeof(T), distinct))
