// The distinct values of a column chunk, in the order in which they first appear.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

template <typename Key>
class Dictionary {
 public:
  // It takes up to `most` keys.
  explicit Dictionary(size_t most) : most_(most) {
    while (size_t{1} << bits_ < 2 * most + 2) ++bits_;
    slots_.resize(size_t{1} << bits_);
  }

  // False if it is full, or if so many keys collide that going on would be slow.
  bool find(Key key, uint32_t& index) {
    size_t slot = hashOf(key) >> (64 - bits_);
    for (int tries = 0; slots_[slot] != 0; slot = (slot + 1) & (slots_.size() - 1)) {
      index = slots_[slot] - 1;
      if (keys[index] == key) return true;
      if (++tries == kMostTries) return false;
    }
    if (keys.size() == most_) return false;
    index = keys.size();
    keys.push_back(key);
    slots_[slot] = index + 1;
    return true;
  }

  std::vector<Key> keys;

 private:
  static constexpr int kMostTries = 256;

  static uint64_t hashOf(std::string_view key) { return std::hash<std::string_view>{}(key); }

  static uint64_t hashOf(uint64_t key) {
    constexpr uint64_t kOdd = 0x9e3779b97f4a7c15;
    key *= kOdd;
    return (key ^ key >> 32) * kOdd;
  }

  size_t most_;
  int bits_ = 1;
  // The index of a key plus one, or 0.
  std::vector<uint32_t> slots_;
};
