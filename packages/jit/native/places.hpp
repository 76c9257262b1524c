// The pattern in the lanes' offsets. Finding it costs more than following it, so accesses that differ only in
// their displacement share one.
#pragma once

#include <optional>
#include <type_traits>
#include <vector>

#include "lanes.hpp"

// Neighbouring lanes often share a row of a tile, even where all the lanes don't.
constexpr int kNeighbours = 16;

enum class Pattern : uint8_t { Same, Consecutive, Scattered };

// What holds for every group of neighbours alike, so that none needs a branch of its own. The first three are
// their Pattern. In a repeated layout, all the groups have the same offsets.
enum class Layout : uint8_t { Same, Consecutive, Scattered, Repeated, Uneven };

// A lane is present if it is active and its guard is true. The offset of any other may be anything.
class Places {
 public:
  // From the first lane that is present to the last, with the pattern of those that are.
  struct Span {
    int first, end;
    Pattern pattern;
  };

  // Some neighbours, with the pattern of them all and a bit for each that is present.
  struct Group {
    bool isFull() const { return present == UINT16_MAX; }

    template <typename Use>
    void eachPresent(int first, Use use) const {
      for (unsigned rest = present; rest; rest &= rest - 1) use(first + __builtin_ctz(rest));
    }

    uint16_t present;
    Pattern pattern;
  };

  explicit Places(const Lanes& lanes)
      : lanes(lanes), steps_(lanes.width), groups_(lanes.width / kNeighbours) {}

  // For when the offsets, the guards or the active lanes may have changed.
  void forget() {
    layout_.reset();
    span_.reset();
    hasGroups_ = false;
  }

  // It is uneven unless the lanes' range is whole groups, and all of it is present.
  template <typename Offset>
  Layout layout(const Offset* offsets, const uint8_t* guards) {
    if (!layout_) layout_ = findLayout(unsignedOf(offsets), guards);
    return *layout_;
  }

  // Calls use(first) for each group, in a layout that isn't uneven.
  template <typename Use>
  void eachWholeGroup(Use use) const {
    for (int first = lanes.begin, end = lanes.end; first < end; first += kNeighbours) use(first);
  }

  template <typename Offset>
  Span span(const Offset* offsets, const uint8_t* guards) {
    if (!span_) span_ = findSpan(unsignedOf(offsets), guards);
    return *span_;
  }

  // Calls use(first, group) for the groups that may have active lanes. It reads one offset past their end.
  template <typename Offset, typename Use>
  void eachGroup(const Offset* offsets, const uint8_t* guards, Use use) {
    const int begin = lanes.begin & -kNeighbours, end = (lanes.end + kNeighbours - 1) & -kNeighbours;
    if (!hasGroups_) findGroups(unsignedOf(offsets), guards, begin, end);
    hasGroups_ = true;
    const Group* group = &groups_[begin / kNeighbours];
    for (int first = begin; first < end; first += kNeighbours) use(first, *group++);
  }

  const Lanes& lanes;

 private:
  static constexpr uint64_t kOnes = 0x0101010101010101;

  // The offsets of absent lanes may overflow.
  template <typename Offset>
  static auto unsignedOf(const Offset* offsets) {
    return reinterpret_cast<const std::make_unsigned_t<Offset>*>(offsets);
  }

  template <typename Bits>
  Layout findLayout(const Bits* offsets, const uint8_t* guards) const {
    const int begin = lanes.begin, end = lanes.end;
    if (lanes.hasGaps || (begin | end) % kNeighbours != 0) return Layout::Uneven;
    uint64_t all = kOnes;
    for (int i = begin / 8; i < end / 8; ++i) all &= wordAt(guards + 8 * i);
    if (all != kOnes) return Layout::Uneven;

    // The first two lanes leave only one layout to test.
    const Bits* const head = offsets + begin;
    const Bits step = head[1] - head[0];
    Bits strays = 0;
    if (step < 2) {
      Bits found[kNeighbours] = {};
      for (const Bits* group = head; group < offsets + end; group += kNeighbours) {
#pragma GCC unroll 1
        for (Bits i = 0; i < kNeighbours; ++i) found[i] |= group[i] ^ (group[0] + step * i);
      }
      for (const Bits bits : found) strays |= bits;
      return strays ? Layout::Uneven : static_cast<Layout>(step);
    }
    for (int i = begin + kNeighbours; i < end; ++i) strays |= offsets[i] ^ offsets[i - kNeighbours];
    return strays ? Layout::Scattered : Layout::Repeated;
  }

  template <typename Bits>
  Span findSpan(const Bits* offsets, const uint8_t* guards) const {
    const uint8_t* const flags = lanes.active;
    int first = lanes.begin, end = lanes.end;
    while (first < end && !(flags[first] & guards[first])) ++first;
    while (first < end && !(flags[end - 1] & guards[end - 1])) --end;
    if (first == end) return {first, end, Pattern::Scattered};
    const Bits distance = offsets[end - 1] - offsets[first], step = distance != 0;
    Bits strays = distance != step * (end - 1 - first), expected = offsets[first];
    for (int i = first, last = strays ? 0 : end; i < last; ++i, expected += step)
      strays |= (offsets[i] ^ expected) & (Bits{0} - (flags[i] & guards[i]));
    return {first, end, strays ? Pattern::Scattered : step ? Pattern::Consecutive : Pattern::Same};
  }

  // It takes the flags of eight lanes at a time, as the bytes of a word.
  template <typename Bits>
  void findGroups(const Bits* offsets, const uint8_t* guards, int begin, int end) {
    constexpr uint64_t kLastLane = uint64_t{0xff} << 56;
    uint8_t* __restrict const steps = steps_.data();
    for (int i = begin; i < end; ++i) steps[i] = std::min<Bits>(offsets[i + 1] - offsets[i], 2);
    const uint8_t* const flags = lanes.active;
    const auto presentFrom = [&](int lane) {
      return (wordAt(flags + lane) & wordAt(guards + lane) & kOnes) * 0x0102040810204080 >> 56;
    };
    Group* group = &groups_[begin / kNeighbours];
    for (int first = begin; first < end; first += kNeighbours) {
      const uint64_t step = steps[first], expected = step * kOnes;
      const bool isRegular =
          wordAt(steps + first) == expected && !((wordAt(steps + first + 8) ^ expected) & ~kLastLane);
      *group++ = {static_cast<uint16_t>(presentFrom(first) | presentFrom(first + 8) << 8),
                  isRegular ? static_cast<Pattern>(step) : Pattern::Scattered};
    }
  }

  std::optional<Layout> layout_;
  std::optional<Span> span_;
  // How far the next lane's offset is from each one's, as a Pattern.
  std::vector<uint8_t> steps_;
  std::vector<Group> groups_;
  bool hasGroups_ = false;
};
