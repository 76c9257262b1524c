// Items that beat the bar gather until the room is full; then the best k stay and raise the bar. So an item
// costs constant time on average, in any order.
#pragma once

#include <algorithm>

namespace wd {

template <typename Item>
class Least {
 public:
  static constexpr int64_t roomFor(int64_t k) { return 2 * k + 32; }

  // `room` holds roomFor(k) items, and k is at least 1.
  Least(Item* room, int64_t k) : room_(room), k_(k) {}

  void offer(Item item) {
    if (item >= bar_) return;
    room_[size_++] = item;
    if (size_ == roomFor(k_)) keepBest();
  }

  // k items, at the start of the room.
  const Item* sorted() {
    if (size_ > k_) keepBest();
    std::sort(room_, room_ + size_);
    std::fill(room_ + size_, room_ + k_, kNoItem<Item>);
    return room_;
  }

 private:
  __attribute__((noinline)) void keepBest() {
    std::nth_element(room_, room_ + k_ - 1, room_ + size_);
    size_ = k_;
    bar_ = room_[k_ - 1];
  }

  Item* room_;
  int64_t k_;
  int64_t size_ = 0;
  Item bar_ = kNoItem<Item>;
};

}  // namespace wd
