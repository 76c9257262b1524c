// Chooses any number of each row's candidates, by sorting them.
#pragma once

#include <warpdock/each.hpp>

#include "candidates.cuh"

template <typename Bits>
struct CollectKeys {
  __device__ Bits load(int64_t at) const {
    const int64_t row = at / candidates.count, index = candidates.indexOf(row, at % candidates.count);
    return index < rows.length ? rows.order.keyOf(rows.row(row)[index]) : rows.order.kAll;
  }
  __device__ void store(int64_t at, Bits key) const { keys[at] = key; }

  Bits* keys;
  Rows<Bits> rows;
  Candidates candidates;
};

template <typename Bits>
struct PutCandidates {
  __device__ int64_t load(int64_t at) const { return candidates.indexOf(at / to.kept, best[at]); }
  __device__ void store(int64_t at, int64_t index) const { to.put(rows, at / to.kept, at % to.kept, index); }

  Rows<Bits> rows;
  Candidates candidates;
  Ranking<Bits> to;
  const int64_t* best;
};

// The chunks are put in order first, so that the stable sort settles ties.
template <typename Bits>
void sortCandidates(wd::Workspace& work, const Rows<Bits>& rows, Candidates candidates,
                    const Ranking<Bits>& to) {
  if (!candidates.chunks) return sortRows(work, rows, to);
  uint64_t* const ordered = work.take<uint64_t>(rows.count * to.kept);
  sortRows<uint64_t>(work, {reinterpret_cast<const uint64_t*>(candidates.chunks), rows.count, to.kept, {}},
                     {ordered, nullptr, to.kept});
  candidates.chunks = reinterpret_cast<const int64_t*>(ordered);
  Bits* const keys = work.take<Bits>(rows.count * candidates.count);
  wd::moveEach(work, rows.count * candidates.count, CollectKeys<Bits>{keys, rows, candidates});
  int64_t* const best = work.take<int64_t>(rows.count * to.kept);
  sortRows<Bits>(work, {keys, rows.count, candidates.count, {}}, {nullptr, best, to.kept});
  wd::moveEach(work, rows.count * to.kept, PutCandidates<Bits>{rows, candidates, to, best});
}
