// A chain is a series of items that each say how long they are, so that they can only be found in order. A
// team finds them side by side all the same: each thread guesses where the first item of its segment starts,
// and the guesses are checked afterwards.
#pragma once

#include "bytes.hpp"

// An item's bytes, or 0 if it is damaged, and what it adds to a count.
struct Link {
  uint32_t size, weight;
};

// The items that start in one thread's segment.
struct Walk {
  static constexpr uint32_t kBroken = ~0u;

  // Calls visit(at, weight of the earlier items) for each.
  template <typename Chain, typename Visit>
  static DEVICE_FUNCTION Walk from(uint32_t entry, uint32_t limit, const Chain& chain, Visit visit) {
    Walk walk{entry, entry, 0};
    while (walk.exit < limit) {
      const Link link = chain.linkAt(walk.exit);
      if (link.size == 0 || walk.weight > INT32_MAX) return {entry, kBroken, 0};
      visit(walk.exit, walk.weight);
      walk.exit += link.size;
      walk.weight += link.weight;
    }
    return walk;
  }

  uint32_t entry, exit, weight;
};

// If the chain fills its input and weighs `weight`, it calls visit(at, weight of the earlier items) for every
// item, and gives true. A Chain has `input`, `linkAt(at)` and `guessEntry(begin)`. A team calls it.
template <typename Chain, typename Visit>
DEVICE_FUNCTION bool walkChain(const Chain& chain, uint32_t weight, Visit visit) {
  TEAM_SHARED Walk walks[kTeam];
  TEAM_SHARED uint32_t weightsBefore[kTeam];
  const uint32_t size = chain.input.size, segment = size / kTeam + 1;
  const auto limitOf = [&](uint32_t index) { return std::min(size, (index + 1) * segment); };
  const auto ignore = [](uint32_t, uint32_t) {};
  walks[rank()] =
      Walk::from(chain.guessEntry(std::min(size, rank() * segment)), limitOf(rank()), chain, ignore);
  weightsBefore[rank()] = Walk::kBroken;
  syncTeam();

  // One thread links the walks, and repeats those whose guess was wrong.
  bool isSound = true;
  if (rank() == 0) {
    uint64_t total = 0;
    uint32_t at = 0;
    while (at < size && total <= weight) {
      const uint32_t index = at / segment;
      if (walks[index].entry != at) walks[index] = Walk::from(at, limitOf(index), chain, ignore);
      weightsBefore[index] = total;
      total += walks[index].weight;
      at = walks[index].exit;
    }
    isSound = at == size && total == weight;
  }
  if (anyInTeam(!isSound)) return false;

  if (const uint32_t before = weightsBefore[rank()]; before != Walk::kBroken) {
    Walk::from(walks[rank()].entry, limitOf(rank()), chain,
               [&](uint32_t at, uint32_t own) { visit(at, before + own); });
  }
  return true;
}
