// Moving values between buffers and registers. Only their sizes matter here: the program does the converting.
#pragma once

#include <algorithm>

#include "program.hpp"
#include "wide.hpp"

// Calls use(T{}) with the unsigned integer of that size.
template <typename Use>
void withSize(int size, Use use) {
  if (size == 8) return use(uint64_t{});
  if (size == 4) return use(uint32_t{});
  if (size == 2) return use(uint16_t{});
  use(uint8_t{});
}

// Calls use(Stored{}, Held{}) with the types of an element in memory and in a register.
template <typename Use>
void withTypesOf(const Storage& storage, Use use) {
  if (storage.storedSize == 8) return use(uint64_t{}, uint64_t{});
  if (storage.isSigned && storage.storedSize == 1) return use(int8_t{}, int32_t{});
  if (storage.isSigned && storage.storedSize == 2) return use(int16_t{}, int32_t{});
  if (storage.storedSize == 1) return use(uint8_t{}, uint32_t{});
  if (storage.storedSize == 2) return use(uint16_t{}, uint32_t{});
  use(uint32_t{}, uint32_t{});
}

template <typename To, typename From>
void copyConverted(To* to, const From* from, int count) {
  wide([=] { std::copy_n(from, count, to); });
}
