// For a batch of queries at a time, one pass marks the pairs that qualify with a bit each. Running counts of
// those bits then give each pair its place in the result.
#include <kernels/within.hpp>
#include <warpdock/each.hpp>
#include <warpdock/scan.hpp>
#include <warpdock/sum.hpp>

#if WD_CUDA
#include "cuda/within.cuh"
#else
#include "cpu/within.hpp"
#endif

constexpr int64_t kMostWords = (32 << 20) / sizeof(uint32_t);

// The words of a batch's bits, in groups that are counted together.
struct Groups {
  static constexpr int kWords = 8;

  WD_FUNCTION uint32_t word(int64_t index) const { return index < wordCount ? bits.words[index] : 0; }

  PairBits bits;
  int64_t wordCount;
  // At first each group's count, and then the count up to its end.
  uint32_t* counts;
};

struct CountGroup : Groups {
  WD_FUNCTION void operator()(int64_t group) const {
    uint32_t count = 0;
    for (int i = 0; i < kWords; ++i) count += countBits(word(group * kWords + i));
    counts[group] = count;
  }
};

struct ListGroup : Groups {
  WD_FUNCTION void operator()(int64_t group) const {
    const uint32_t before = group > 0 ? counts[group - 1] : 0;
    if (counts[group] == before) return;
    int64_t place = *found.count + before;
    for (int64_t index = group * kWords; index < (group + 1) * kWords; ++index) {
      for (uint32_t left = word(index); left != 0 && place < found.limit; left &= left - 1, ++place) {
        found.queries[place] = firstQuery + index / bits.pitch();
        found.rows[place] =
            bits.firstRow + index % bits.pitch() * PairBits::kWordBits + countBits(~left & (left - 1));
      }
    }
  }

  Found found;
  int64_t firstQuery;
};

// With no `added`, it starts the count.
struct AddToCount {
  WD_FUNCTION void operator()(int64_t) const { *count = added ? *count + *added : 0; }

  int64_t* count;
  const uint32_t* added;
};

template <typename T>
void findWithin(wd::Workspace& work, const Search<T>& search, float mostCost, const Found& found) {
  wd::forEach(work, 1, AddToCount{found.count, nullptr});
  if (search.queryCount == 0 || search.rowCount == 0) return;
  // Only a lone query's rows are ever divided, so the pairs come in order.
  const int64_t segmentRows = std::min(search.rowCount, kMostWords * PairBits::kWordBits);
  const int64_t pitch = wd::divideUp(segmentRows, PairBits::kWordBits);
  const int64_t batch = evenBatch(search.queryCount, std::min<int64_t>(kMostWords / pitch, 1 << 20));
  const int64_t mostGroups = wd::divideUp(batch * pitch, Groups::kWords);
  uint32_t *const words = work.take<uint32_t>(batch * pitch), *const counts = work.take<uint32_t>(mostGroups);
  const wd::Sum<uint32_t> adder;
  const wd::Call counting =
      work.takeCall(wd::scanScratch(adder, wd::Input<uint32_t>(counts, nullptr, 0, mostGroups)));
  const Marker<T> marker(work, search.batch(0, batch), segmentRows);
  if (work.isPlanning()) return;

  for (int64_t first = 0; first < search.queryCount; first += batch) {
    const Search<T> part = search.batch(first, batch);
    for (int64_t row = 0; row < search.rowCount; row += segmentRows) {
      const PairBits bits{words, row, std::min(row + segmentRows, search.rowCount)};
      marker.mark(part, mostCost, bits);
      const Groups groups{bits, part.queryCount * bits.pitch(), counts};
      const int64_t size = wd::divideUp(groups.wordCount, Groups::kWords);
      wd::forEach(work, size, CountGroup{groups});
      wd::scan(counting, adder, wd::Output<uint32_t>(counts, &size, 1, size),
               wd::Input<uint32_t>(counts, &size, 1, size));
      wd::forEach(work, size, ListGroup{groups, found, first});
      wd::forEach(work, 1, AddToCount{found.count, counts + size - 1});
    }
  }
  scoreFound(work, search, found);
}

template <typename T>
void runWithin(wd::Workspace& work, const WithinKernel<T>& kernel) {
  const auto search = Search<T>::of(kernel, kernel.queryVectors);
  findWithin(
      work, search, flipped(search.metric, static_cast<float>(kernel.threshold)),
      {kernel.queries.data, kernel.rows.data, kernel.scores.data, kernel.count.data, kernel.rows.size});
}

WD_DEFINE_WORK(Within, runWithin(work, *this))
