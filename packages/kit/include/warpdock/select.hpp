// Selects the k least of many items, in order. An item is an unsigned integer of 64 or 128 bits, and no two
// are equal: put a key in its high bits and an index in its low ones.
#pragma once

#include <warpdock/call.hpp>

namespace wd {

// No item. It is passed over, and pads a selection from fewer than k.
template <typename Item>
constexpr Item kNoItem = ~Item{0};

}  // namespace wd

#if WD_CUDA
#include <warpdock/cuda/select.cuh>
#else
#include <warpdock/cpu/select.hpp>
#endif
