// Choosing each query's best keys or matches. A block takes each list, or a few threads if it is short.
#pragma once

#include <warpdock/each.hpp>

#include "method.hpp"
#include "pass.cuh"

// Each query's matches.
struct Lists {
  WD_FUNCTION Match* of(int64_t query) const { return matches + query * pitch; }
  __device__ Match at(int64_t query, int index) const { return of(query)[index]; }

  Match* matches;
  int64_t pitch;
};

// Where the chosen go: to lists, or without those to the results.
struct Choice {
  __device__ void put(int64_t query, int part, int rank, Match match) const {
    if (lists.matches)
      lists.of(query)[part * count + rank] = match;
    else
      nearest.put(query, rank, match);
  }

  // For a whole block.
  __device__ void put(int64_t query, int part, const Match* best) const {
    for (int rank = threadIdx.x; rank < count; rank += blockDim.x) put(query, part, rank, best[rank]);
  }

  static Choice into(Lists lists, int count) { return {count, lists, {}}; }
  static Choice into(Nearest nearest) { return {nearest.k, {}, nearest}; }

  int count;
  Lists lists;
  Nearest nearest;
};

// The keys that one pass has left. A query's keys are divided into parts, each with a list of its own.
struct Keys {
  __device__ Match at(int64_t query, int index) const {
    return matchOf(keys[query * pitch + index], firstChunk + index);
  }

  const uint32_t* keys;
  int64_t pitch, firstChunk;
  int count, parts;
};

__global__ void __launch_bounds__(wd::kSelectThreads) chooseKeys(Keys keys, Choice choice, Doubts doubts) {
  wd::awaitEarlierWork();
  const int query = blockIdx.x / keys.parts, part = blockIdx.x % keys.parts;
  if (doubts.excludes(query)) return;
  const int share = wd::divideUp(keys.count, keys.parts), first = part * share;
  choice.put(query, part,
             wd::selectLeast<Match>(std::clamp(keys.count - first, 0, share), choice.count,
                                    [&](int i) { return keys.at(query, first + i); }));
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

constexpr int kRoundThreads = 256;

// A group of `lanes` threads, at least one for each match to choose, takes each list. In each round, it finds
// the least match after the previous one.
template <typename Source, int kHeld>
__global__ void __launch_bounds__(kRoundThreads)
    chooseInRounds(Source source, int queries, int count, int lanes, Choice choice, Doubts doubts) {
  wd::awaitEarlierWork();
  const int query = blockIdx.x * (kRoundThreads / lanes) + threadIdx.x / lanes, lane = threadIdx.x % lanes;
  const bool isWanted = query < queries && !doubts.excludes(query);
  if (!__any_sync(~0u, isWanted)) return;
  Match held[kHeld];
#pragma unroll
  for (int i = 0; i < kHeld; ++i)
    held[i] = isWanted && i * lanes + lane < count ? source.at(query, i * lanes + lane) : kNoMatch;
  Match chosen = kNoMatch, lowest = 0;
#pragma unroll 1
  for (int rank = 0; rank < choice.count; ++rank) {
    // Subtracting `lowest` wraps the matches that are already chosen around, to above all the others.
    Match gap = kNoMatch - lowest;
#pragma unroll
    for (int i = 0; i < kHeld && (i % 4 > 0 || i * lanes < count); ++i) gap = std::min(gap, held[i] - lowest);
    const Match least = lowest + wd::leastOfLanes(gap, lanes);
    if (lane == rank) chosen = least;
    lowest = least == kNoMatch ? kNoMatch : least + 1;
  }
  if (isWanted && lane < choice.count) choice.put(query, 0, lane, chosen);
}

template <typename Source>
void launchRounds(const wd::Workspace& work, const Source& source, int64_t queries, int count,
                  const Choice& choice, Doubts doubts) {
  // Holding fewer matches leaves registers for more threads.
  constexpr int kUsuallyHeld = kMostHeld / 2;
  const int lanes =
      wd::powerOfTwoFrom(std::max<int64_t>(wd::divideUp(count, kUsuallyHeld), choice.count), 1, wd::kWarp);
  work.launchEarly({wd::divideUp(queries * lanes, kRoundThreads), kRoundThreads},
                   count <= kUsuallyHeld * lanes ? chooseInRounds<Source, kUsuallyHeld>
                                                 : chooseInRounds<Source, kMostHeld>,
                   source, queries, count, lanes, choice, doubts);
}

inline void choose(const wd::Workspace& work, int64_t queries, const Keys& keys, const Choice& choice,
                   Doubts doubts) {
  if (keys.parts == 1 && suitsRounds(keys.count, choice.count))
    return launchRounds(work, keys, queries, keys.count, choice, doubts);
  work.launchEarly(
      wd::selectGrid<Match>(queries * keys.parts, wd::divideUp(keys.count, keys.parts), choice.count),
      chooseKeys, keys, choice, doubts);
}

inline void choose(const wd::Workspace& work, int64_t queries, Lists lists, int count, const Choice& choice,
                   Doubts doubts) {
  if (suitsRounds(count, choice.count)) return launchRounds(work, lists, queries, count, choice, doubts);
  work.launchEarly(wd::selectGrid<Match>(queries, count, choice.count), chooseMatches, lists, count, choice,
                   doubts);
}
