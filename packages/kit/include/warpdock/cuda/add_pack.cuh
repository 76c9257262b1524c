// Adds a pack's elements to a reducer's state: together if it has `addGroup`, and otherwise one by one.
#pragma once

#include <utility>
#include <warpdock/cuda/pack.cuh>

namespace wd::detail {

template <typename Reducer, typename T, typename = void>
constexpr bool kAddsGroups = false;

template <typename Reducer, typename T>
constexpr bool
    kAddsGroups<Reducer, T,
                decltype(std::declval<const Reducer&>().addGroup(
                    std::declval<typename Reducer::State&>(), std::declval<const Wide<T> (&)[2]>()))> = true;

// The elements have the indices first, first + step, and so on.
template <typename Reducer, typename T, int N>
__device__ void addPack(const Reducer& reducer, typename Reducer::State& state, const Pack<T, N>& pack,
                        int64_t first, int64_t step = 1) {
  Wide<T> values[N];
#pragma unroll
  for (int i = 0; i < N; ++i) values[i] = widen(pack.elements[i]);
  if constexpr (kAddsGroups<Reducer, T>) {
    reducer.addGroup(state, values);
  } else {
#pragma unroll
    for (int i = 0; i < N; ++i) reducer.add(state, values[i], first + i * step);
  }
}

}  // namespace wd::detail
