#include <kernels/lookup.hpp>
#include <kernels/searchSorted.hpp>
#include <warpdock/each.hpp>
#include <warpdock/map.hpp>

#include "hash_index.hpp"

// Stores find(x[i]). On a card the two arrays pass through the cache without pushing out what is searched.
template <typename Bits, typename Index>
struct FindEach {
  WD_FUNCTION void operator()(int64_t at) const {
#ifdef __CUDA_ARCH__
    __stcs(out + at, index.find(__ldcs(x + at)));
#else
    out[at] = index.find(x[at]);
#endif
  }

  Index index;
  const Bits* x;
  int64_t* out;
};

#if WD_CUDA
// When the cache can't hold both the hash table and the array, two passes that each use one of them are
// quicker.
template <typename Bits>
struct GuessEach : FindEach<Bits, HashIndex<Bits>> {
  __device__ void operator()(int64_t at) const {
    __stcs(this->out + at, this->index.find(__ldcs(this->x + at), true));
  }
};

template <typename Bits>
struct CheckEach : FindEach<Bits, HashIndex<Bits>> {
  __device__ void operator()(int64_t at) const {
    const int64_t guess = __ldcs(this->out + at);
    const Bits bits = __ldcs(this->x + at);
    if (guess >= 0 && this->index.keys[guess] != bits) this->out[at] = this->index.find(bits);
  }
};
#endif

template <typename Bits>
struct InsertEach {
  WD_FUNCTION void operator()(int64_t position) const { index.insert(position); }

  HashIndex<Bits> index;
};

template <typename Bits>
void lookUp(wd::Workspace& work, const wd::Input<Bits>& table, const wd::Input<Bits>& keys,
            KeyOrder<KeyFor<Bits>> order, int64_t* out) {
  using Index = HashIndex<Bits>;
  const Index index(table.data, table.size, order,
                    work.take<typename Index::Bucket>(Index::bucketsFor(table.size)));
  if (work.isPlanning()) return;
  const int64_t slots = int64_t{index.count} * Index::kBucketSlots;
  wd::map(work.call(), wd::Identity{}, wd::Output<uint32_t>(index.buckets->slots, &slots, 1, slots),
          Index::kEmpty);
#if WD_CUDA
  wd::forEach(work, table.size, InsertEach<Bits>{index});
  // About what an H100 or a recent GeForce card keeps of data that is read at random.
  constexpr int64_t kCachedBytes = 24 << 20;
  if (slots * sizeof(uint32_t) + table.size * sizeof(Bits) > kCachedBytes) {
    wd::forEach(work, keys.size, GuessEach<Bits>{{index, keys.data, out}});
    return wd::forEach(work, keys.size, CheckEach<Bits>{{index, keys.data, out}});
  }
#else
  for (int64_t position = 0; position < table.size; ++position) index.insert(position);
#endif
  wd::forEach(work, keys.size, FindEach<Bits, Index>{index, keys.data, out});
}

WD_DEFINE_WORK(Lookup, using Bits = wd::BitsOf<T>;
               lookUp(work, table.template as<const Bits>(), keys.template as<const Bits>(),
                      KeyOrder<KeyFor<Bits>>::template of<T>(), out.data))

// Position is 32 bits wide where it can be, since a search of a short array is bound by its instructions.
template <typename T, typename Position>
struct SortedIndex {
  WD_FUNCTION int64_t find(wd::BitsOf<T> bits) const {
    const auto value = wd::widen(wd::bitCast<T>(bits));
    // NaN comes after every number.
    if (value != value) return isRight ? length : countWhile([](auto other) { return other == other; });
    return isRight ? countWhile([=](auto other) { return other <= value; })
                   : countWhile([=](auto other) { return other < value; });
  }

  // Every search takes the same number of steps, so the threads of a warp stay together.
  template <typename Test>
  WD_FUNCTION Position countWhile(Test test) const {
    Position first = 0;
    for (Position span = length + 1; span > 1; span -= span / 2)
      first += test(wd::widen(sorted[first + span / 2 - 1])) ? span / 2 : 0;
    return first;
  }

  const T* sorted;
  Position length;
  bool isRight;
};

template <typename T>
void SearchSortedKernel<T>::run(const wd::Call& call) const {
  using Bits = wd::BitsOf<T>;
  const auto search = [&](auto length) {
    using Index = SortedIndex<T, decltype(length)>;
    const Index index{sorted.data, length, side == SearchSortedSide::right};
    wd::forEach(wd::Workspace(call), x.size,
                FindEach<Bits, Index>{index, x.template as<const Bits>().data, out.data});
  };
  sorted.size < UINT32_MAX ? search(static_cast<uint32_t>(sorted.size)) : search(sorted.size);
}
