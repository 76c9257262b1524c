// The elements that the interpreter computes together, and which of them the current branch applies to.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

constexpr int kLanes = 256;

// Each is 0 or 1.
struct alignas(32) Mask {
  uint8_t flags[kLanes];
};

class Lanes {
 public:
  explicit Lanes(int count) : begin(0), end(count) {
    std::memset(active.flags, 1, count);
    std::memset(active.flags + count, 0, kLanes - count);
  }

  bool isEmpty() const { return begin >= end; }

  // Keeps the lanes whose condition is true, and gives the others.
  Mask split(const uint8_t* condition) {
    Mask others;
    for (int i = 0; i < kLanes; ++i) {
      others.flags[i] = active.flags[i] & ~condition[i];
      active.flags[i] &= condition[i];
    }
    findRange();
    return others;
  }

  void swap(Mask& others) {
    std::swap(active, others);
    findRange();
  }

  void join(const Mask& others) {
    for (int i = 0; i < kLanes; ++i) active.flags[i] |= others.flags[i];
    findRange();
  }

  void moveTo(Mask& others) {
    for (int i = 0; i < kLanes; ++i) others.flags[i] |= active.flags[i];
    active = {};
    end = begin;
  }

  Mask active;
  // No lane outside this range is active. So when few lanes are left in a loop, its rounds are short.
  int begin, end;

 private:
  void findRange() {
    constexpr int kStep = sizeof(uint64_t);
    const auto isIdle = [&](int first) {
      uint64_t word;
      std::memcpy(&word, active.flags + first, sizeof word);
      return word == 0;
    };
    for (begin = 0; begin < kLanes && isIdle(begin);) begin += kStep;
    for (end = kLanes; end > begin && isIdle(end - kStep);) end -= kStep;
  }
};
