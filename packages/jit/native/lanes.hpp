// The elements or threads that the interpreter runs together, and which of them the current branch applies
// to.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

#include "wide.hpp"

// For elements. A `kernel` has at least as many as one block has threads.
constexpr int kLanes = 256;
constexpr int kWarp = 32;

// The flags of eight lanes.
inline uint64_t wordAt(const uint8_t* flags) {
  uint64_t word;
  std::memcpy(&word, flags, sizeof word);
  return word;
}

// Masks have a flag of 0 or 1 for each lane. Those of the lanes that wait for a branch or a block to end are
// on a stack.
class Lanes {
 public:
  // The width is a multiple of kWarp.
  explicit Lanes(int width) : width(width), own_(width) { active = own_.data(); }

  bool isEmpty() const { return begin >= end; }

  void startFirst(int count) {
    std::memset(active, 1, count);
    std::memset(active + count, 0, width - count);
    begin = 0;
    end = count;
    hasGaps = false;
  }

  // For a caller that has set `active`.
  void findRange() {
    constexpr int kStep = sizeof(uint64_t);
    const auto isIdle = [&](int first) { return wordAt(active + first) == 0; };
    for (begin = 0; begin < width && isIdle(begin);) begin += kStep;
    for (end = width; end > begin && isIdle(end - kStep);) end -= kStep;
    hasGaps = begin < end && std::memchr(active + begin, 0, end - begin);
  }

  // Bit 0 says that the condition is true for some active lane, and bit 1 that it is false for some.
  int outcomesOf(const uint8_t* condition) const {
    int outcomes;
    wide([&] {
      uint8_t yes = 0, no = 0;
      for (int i = begin, last = end; i < last; ++i) {
        yes |= active[i] & condition[i];
        no |= active[i] & ~condition[i];
      }
      outcomes = yes | no << 1;
    });
    return outcomes;
  }

  // Gives an empty mask, which lasts until `pop`.
  uint8_t* push() {
    if (depth_ == stack_.size()) stack_.emplace_back(width);
    return stack_[depth_++].data();
  }

  // Makes the lanes of the last mask active too.
  void pop() {
    each(stack_[--depth_].data(), [](uint8_t& own, uint8_t& other) {
      own |= other;
      other = 0;
    });
  }

  // Keeps the lanes whose condition is true, and moves the others to an empty mask.
  void split(const uint8_t* __restrict condition, uint8_t* others) {
    each(others, [&](uint8_t& own, uint8_t& other) {
      other = own & ~*condition;
      own &= *condition++;
    });
  }

  void swap(uint8_t* others) {
    each(others, [](uint8_t& own, uint8_t& other) { std::swap(own, other); });
  }

  void moveTo(uint8_t* others) {
    each(others, [](uint8_t& own, uint8_t& other) {
      other |= own;
      own = 0;
    });
  }

  const int width;
  uint8_t* active;
  // No lane outside this range is active. So when few lanes are left in a loop, its rounds are short.
  int begin = 0, end = 0;
  // Whether a lane inside it is idle.
  bool hasGaps = false;

 private:
  template <typename Change>
  void each(uint8_t* __restrict others, Change change) {
    uint8_t* __restrict const own = active;
    for (int i = 0, count = width; i < count; ++i) change(own[i], others[i]);
    findRange();
  }

  std::vector<uint8_t> own_;
  std::vector<std::vector<uint8_t>> stack_;
  size_t depth_ = 0;
};
