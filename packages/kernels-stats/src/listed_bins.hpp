// A dtype of 8 or 16 bits has so few values that the bin of each can be found beforehand.
#pragma once

#include <warpdock/each.hpp>

#include "bins.hpp"

template <typename T>
struct ListedBins {
  static constexpr int kValues = 1 << 8 * sizeof(T);
  struct Table {};

  WD_FUNCTION void fill(Table&, int, int) const {}
  WD_FUNCTION int of(wd::Wide<T> value, const Table&) const {
    return bins[wd::bitCast<wd::BitsOf<T>>(wd::narrow<T>(value))];
  }

  int count;
  const int* bins;
};

template <typename T, typename Passed>
struct ListBin {
  WD_FUNCTION void operator()(int64_t bits) const {
    bins[bits] = layoutOf(passed).search(wd::widen(wd::bitCast<T>(static_cast<wd::BitsOf<T>>(bits))));
  }

  Passed passed;
  int* bins;
};

template <typename T, typename Passed>
ListedBins<T> listBins(wd::Workspace& work, const Passed& passed, int count) {
  int* const bins = work.take<int>(ListedBins<T>::kValues);
  wd::forEach(work, ListedBins<T>::kValues, ListBin<T, Passed>{passed, bins});
  return {count, bins};
}
