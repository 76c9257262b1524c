// The ways to search on a card.
#pragma once

#include "layout.hpp"

enum class Rescoring { none, near, all };

struct Method {
  // Without a pass, every row is a candidate.
  bool hasPass = true;
  Keep keep = Keep::keys;
  int chunkBits = 0;
  bool subtracts = false;
  // The chunks that are chosen for each query.
  int64_t kept;
  Rescoring rescoring = Rescoring::all;

  int64_t candidates() const { return rescoring == Rescoring::none ? 0 : kept << chunkBits; }
};

// Whether a method gets distances from rounded dot products, which cancel where vectors are close.
template <typename T>
bool mayCancel(const Search<T>& search, const Method& method) {
  return !kIsInteger<T> && search.metric == Metric::l2 && method.hasPass && !method.subtracts;
}

// How the queries and the rows are divided, so that the scratch stays within 64 MiB. The rest of that is for
// the splits or the rows' lengths, and for the pool's padding.
struct Division {
  static constexpr int64_t kMostKeys = (26 << 20) / sizeof(uint32_t),
                           kMostMatches = (14 << 20) / sizeof(Match);
  // A segment of rows holds whole tiles and chunks.
  static constexpr int64_t kRowStep = 256;

  template <typename T>
  Division(const Search<T>& search, const Method& method) : segmentRows(search.rowCount) {
    const bool hasKeys = method.hasPass && method.keep == Keep::keys;
    const int64_t keys = wd::divideUp(search.rowCount, kLaneRows << method.chunkBits) * kLaneRows;
    // Each segment needs its own choosing, and each batch reads all the rows.
    const int64_t leastBatch = method.kept >= 64 ? 128 : 256,
                  lists = method.hasPass ? 2 * method.kept + 1 : 1;
    int64_t most = kMostMatches / (method.candidates() + lists);
    if (hasKeys) most = std::min(most, std::max(kMostKeys / keys, leastBatch));
    // A grid has fewer than 2^31 blocks.
    batch = evenBatch(search.queryCount, std::min(most, 8 * ((1 << 30) / (search.rowCount / 32 + 1))));
    if (!hasKeys || batch * keys <= kMostKeys) return;
    segments = wd::divideUp(batch * keys, kMostKeys);
    segmentRows = std::min(search.rowCount, wd::divideUp(search.rowCount, segments * kRowStep) * kRowStep);
  }

  int64_t batch, segments = 1, segmentRows;
};

// One block takes long over many keys, so a few queries' keys are divided.
inline int partsFor(int64_t queries, int64_t keys, int64_t kept, int processors) {
  const int64_t parts = std::min<int64_t>(
      {2 * processors / queries, keys / 4096, static_cast<int64_t>(std::sqrt(keys / kept))});
  return parts < 2 || keys < 12288 ? 1 : parts;
}

// Each thread of `chooseInRounds` holds at most this many matches of a list.
constexpr int kMostHeld = 32;

// Whether a few threads choose from a list more quickly than a block does.
inline bool suitsRounds(int64_t count, int64_t chosen) {
  return chosen <= 16 && count <= kMostHeld * wd::kWarp;
}
