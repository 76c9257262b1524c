// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011). The counter's upper half is zero.
#pragma once

#include <warpdock/types.hpp>

struct Words {
  uint32_t a, b, c, d;
};

WD_FUNCTION Words philox(uint64_t counter, uint64_t seed) {
  Words words{static_cast<uint32_t>(counter), static_cast<uint32_t>(counter >> 32), 0, 0};
  uint32_t key0 = static_cast<uint32_t>(seed), key1 = static_cast<uint32_t>(seed >> 32);
  for (int round = 0; round < 10; ++round, key0 += 0x9e3779b9u, key1 += 0xbb67ae85u) {
    const uint64_t first = uint64_t{0xd2511f53u} * words.a, second = uint64_t{0xcd9e8d57u} * words.c;
    words = {static_cast<uint32_t>(second >> 32) ^ words.b ^ key0, static_cast<uint32_t>(second),
             static_cast<uint32_t>(first >> 32) ^ words.d ^ key1, static_cast<uint32_t>(first)};
  }
  return words;
}
