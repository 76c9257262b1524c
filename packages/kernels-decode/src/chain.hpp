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
    for (; walk.exit < limit; walk.step(chain)) visit(walk.exit, walk.weight);
    return walk;
  }

  // The walk from the right entry. One from a wrong guess mostly joins it soon, and is right from there on.
  template <typename Chain>
  DEVICE_FUNCTION Walk corrected(uint32_t rightEntry, uint32_t limit, const Chain& chain) const {
    Walk right{rightEntry, rightEntry, 0}, wrong{entry, exit == kBroken ? kBroken : entry, 0};
    while (right.exit < limit) {
      if (right.exit == wrong.exit) return {rightEntry, exit, right.weight + (weight - wrong.weight)};
      if (wrong.exit < right.exit) {
        wrong.step(chain);
      } else {
        right.step(chain);
      }
    }
    return right;
  }

  template <typename Chain>
  DEVICE_FUNCTION void step(const Chain& chain) {
    const Link link = chain.linkAt(exit);
    exit = link.size == 0 || weight > INT32_MAX ? kBroken : exit + link.size;
    weight += link.weight;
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

  // One thread links the walks, and corrects those whose guess was wrong.
  bool isSound = true;
  if (rank() == 0) {
    uint64_t total = 0;
    uint32_t at = 0;
    while (at < size && total <= weight) {
      const uint32_t index = at / segment;
      if (walks[index].entry != at) walks[index] = walks[index].corrected(at, limitOf(index), chain);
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
