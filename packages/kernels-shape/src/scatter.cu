#include <kernels/scatter.hpp>
#include <warpdock/divisor.hpp>
#include <warpdock/each.hpp>
#include <warpdock/hash.hpp>
#include <warpdock/map.hpp>

#if WD_CUDA
// For each row of the target, the last position among the indices that names it, plus one. If the target is
// much longer than the indices, this is a hash table, so that neither time nor memory depends on the target's
// length.
template <typename Index>
struct Claims {
  using Claim = unsigned long long;

  // Gives the first slot of the row's sequence that is empty or its own, and what that holds.
  template <typename Read>
  __device__ std::pair<Claim*, Claim> find(uint64_t row, Read read) const {
    for (uint64_t slot = isHashed ? wd::hashOf(row) % count : row;; slot = slot + 1 == count ? 0 : slot + 1) {
      const Claim claim = read(slots + slot);
      if (!isHashed || claim == 0 || indices[claim - 1] == static_cast<int64_t>(row))
        return {slots + slot, claim};
    }
  }

  // As an unsigned number, a negative index is past the end too.
  __device__ uint64_t rowAt(int64_t position) const { return int64_t{indices[position]}; }

  Claim* slots;
  uint64_t count;
  bool isHashed;
  const Index* indices;
  uint64_t rows;
};

template <typename Index>
struct ClaimRows : Claims<Index> {
  using Claim = typename Claims<Index>::Claim;

  __device__ void operator()(int64_t index) const {
    // From the last, so that most repeats find a later claim and needn't write.
    const Claim own = positions - index;
    const uint64_t row = this->rowAt(own - 1);
    if (row >= this->rows) return;
    const auto [slot, claim] = this->find(row, [&](Claim* at) {
      const Claim seen = __ldcg(at);
      return seen > 0 || !this->isHashed ? seen : atomicCAS(at, 0, own);
    });
    if (claim < own) atomicMax(slot, own);
  }

  int64_t positions;
};

template <typename Index>
struct FindDestinations : Claims<Index> {
  __device__ void operator()(int64_t position) const {
    const uint64_t row = this->rowAt(position);
    const bool wins =
        row < this->rows && this->find(row, [](auto* at) { return *at; }).second == position + 1;
    destinations[position] = wins ? static_cast<int64_t>(row) : -1;
  }

  int64_t* destinations;
};

template <typename Word>
struct ScatterWords {
  __device__ wd::Placed<Word> load(int64_t at) const {
    const auto [position, column] = width.divide(at);
    return {rows[at], destinations[position] * width.value + column};
  }
  __device__ void store(int64_t, const wd::Placed<Word>& loaded) const { loaded.storeIn(target); }

  Word* target;
  const Word* rows;
  const int64_t* destinations;
  wd::Divisor width;
};
#endif

template <typename Index>
void scatterRows(wd::Workspace& work, char* target, int64_t length, const wd::Input<Index>& indices,
                 const char* rows, int64_t rowBytes) {
#if WD_CUDA
  const int64_t count = std::min(length, 4 * indices.size);
  const wd::Output<unsigned long long> slots(work.take<unsigned long long>(count), &count, 1, count);
  int64_t* const destinations = work.take<int64_t>(indices.size);
  if (work.isPlanning()) return;
  const Claims<Index> claims{slots.data, static_cast<uint64_t>(count), count < length, indices.data,
                             static_cast<uint64_t>(length)};
  wd::map(work.call(), wd::Identity{}, slots, 0ull);
  wd::forEach(work, indices.size, ClaimRows<Index>{claims, indices.size});
  wd::forEach(work, indices.size, FindDestinations<Index>{claims, destinations});
  const auto scatterWords = [&](auto word) {
    using Word = decltype(word);
    const wd::Divisor width(rowBytes / sizeof(Word));
    wd::moveEach(work, indices.size * width.value,
                 ScatterWords<Word>{reinterpret_cast<Word*>(target), reinterpret_cast<const Word*>(rows),
                                    destinations, width});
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
                                          target.size / target.extent(0) * sizeof(T)))
