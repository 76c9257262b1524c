// Choosing each query's best keys or matches, with a block for each list.
#pragma once

#include <warpdock/each.hpp>

#include "pass.cuh"

// Each query's matches.
struct Lists {
  WD_FUNCTION Match* of(int64_t query) const { return matches + query * pitch; }

  Match* matches;
  int64_t pitch;
};

// Where the chosen go: to lists, or without those to the results.
struct Choice {
  __device__ void put(int64_t query, int part, const Match* best) const {
    for (int rank = threadIdx.x; rank < count; rank += blockDim.x) {
      if (lists.matches)
        lists.of(query)[part * count + rank] = best[rank];
      else
        nearest.put(query, rank, best[rank]);
    }
  }

  static Choice into(Lists lists, int count) { return {count, lists, {}}; }
  static Choice into(Nearest nearest) { return {nearest.k, {}, nearest}; }

  int count;
  Lists lists;
  Nearest nearest;
};

// The keys that one pass has left. A query's keys are divided into parts, each with a list of its own.
struct Keys {
  const uint32_t* keys;
  int64_t pitch, firstChunk;
  int count, parts;
};

__global__ void __launch_bounds__(wd::kSelectThreads) chooseKeys(Keys keys, Choice choice, Doubts doubts) {
  wd::awaitEarlierWork();
  const int query = blockIdx.x / keys.parts, part = blockIdx.x % keys.parts;
  if (doubts.excludes(query)) return;
  const int share = wd::divideUp(keys.count, keys.parts), first = part * share;
  const uint32_t* const own = keys.keys + query * keys.pitch + first;
  choice.put(query, part,
             wd::selectLeast<Match>(std::clamp(keys.count - first, 0, share), choice.count,
                                    [&](int i) { return matchOf(own[i], keys.firstChunk + first + i); }));
}

__global__ void __launch_bounds__(wd::kSelectThreads)
    chooseMatches(Lists lists, int count, Choice choice, Doubts doubts) {
  wd::awaitEarlierWork();
  if (doubts.excludes(blockIdx.x)) return;
  const Match* const own = lists.of(blockIdx.x);
  // Scoring the chosen rows again seldom changes their order.
  if (count <= choice.count + choice.count / 4 + 4 && count >= choice.count && !choice.lists.matches) {
    bool isSorted = true;
    for (int i = threadIdx.x + 1; i < count; i += blockDim.x) isSorted &= own[i - 1] <= own[i];
    if (__syncthreads_and(isSorted)) return choice.put(blockIdx.x, 0, own);
  }
  choice.put(blockIdx.x, 0, wd::selectLeast<Match>(count, choice.count, [&](int i) { return own[i]; }));
}

// A block for each would take longer than the whole pass when the rows are few.
struct PutOnlyMatch {
  __device__ void operator()(int64_t query) const {
    if (!doubts.excludes(query)) nearest.put(query, 0, *lists.of(query));
  }

  Lists lists;
  Nearest nearest;
  Doubts doubts;
};

inline void choose(const wd::Workspace& work, int64_t queries, const Keys& keys, const Choice& choice,
                   Doubts doubts) {
  work.launchEarly(
      wd::selectGrid<Match>(queries * keys.parts, wd::divideUp(keys.count, keys.parts), choice.count),
      chooseKeys, keys, choice, doubts);
}

inline void choose(const wd::Workspace& work, int64_t queries, Lists lists, int count, const Choice& choice,
                   Doubts doubts) {
  if (count == 1 && choice.count == 1 && !choice.lists.matches)
    return wd::forEach(work, queries, PutOnlyMatch{lists, choice.nearest, doubts});
  work.launchEarly(wd::selectGrid<Match>(queries, count, choice.count), chooseMatches, lists, count, choice,
                   doubts);
}
