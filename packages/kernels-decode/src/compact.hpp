// Numbers the items that a step keeps, in their order.
#pragma once

#include <warpdock/scan_states.hpp>

#include "team.hpp"

// An item that is kept counts 1, and may have a size too.
struct Tally {
  uint64_t count, size;
};

struct TallySum {
  using State = Tally;

  WD_FUNCTION Tally start() const { return {0, 0}; }
  WD_FUNCTION Tally merge(Tally a, Tally b) const { return {a.count + b.count, a.size + b.size}; }
};

template <typename Step>
struct CompactTiles {
  static constexpr int kTile = kLanes > 1 ? 1024 : 1 << 14;

  DEVICE_FUNCTION void operator()(int64_t tile) const {
    const int64_t begin = tile * kTile, end = std::min(begin + kTile, items);
    if (!isPlacing) {
      Tally own{0, 0};
      for (int64_t index = begin + lane(); index < end; index += kLanes)
        own = TallySum{}.merge(own, step.weigh(index));
      own = {sumOfWarp(own.count), sumOfWarp(own.size)};
      if (lane() == 0) tallies[tile] = own;
    } else if (begin >= items) {
      if (lane() == 0) step.finish(tallies[tile]);
    } else if (tallies[tile + 1].count > tallies[tile].count) {
      place(begin, end, tallies[tile]);
    }
  }

  DEVICE_FUNCTION void place(int64_t begin, int64_t end, Tally before) const {
    for (int64_t first = begin; first < end; first += kLanes) {
      const Tally own = first + lane() < end ? step.weigh(first + lane()) : Tally{0, 0};
      if (!lanesWhere(own.count)) continue;
      const Tally upTo{sumUpToLane(own.count), sumUpToLane(own.size)};
      if (own.count)
        step.place(first + lane(), {before.count + upTo.count - 1, before.size + upTo.size - own.size});
      before = TallySum{}.merge(before, {fromLane(upTo.count, kLanes - 1), fromLane(upTo.size, kLanes - 1)});
    }
  }

  Step step;
  Tally* tallies;
  int64_t items;
  bool isPlacing;
};

// step.weigh(i) gives an item's Tally, and may be called twice. step.place(i, before) gets the sum of the
// earlier ones for each item that is kept, and step.finish(total) is called once.
template <typename Step>
void compact(wd::Workspace& work, int64_t items, Step step) {
  // The last tile is empty, and ends up with the total.
  const int64_t tiles = wd::divideUp(items, CompactTiles<Step>::kTile) + 1;
  Tally* const tallies = work.take<Tally>(tiles);
  forEachWarp(work, tiles, CompactTiles<Step>{step, tallies, items, false});
  wd::scanStates(work, TallySum{}, tallies, {1, tiles, 1});
  forEachWarp(work, tiles, CompactTiles<Step>{step, tallies, items, true});
}
