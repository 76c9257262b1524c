// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011). The counter's upper half is zero.
#pragma once

#include <warpdock/types.hpp>

struct Words {
  uint32_t a, b, c, d;
};

// Holds each round's key, since working them out in every thread would be a third of the instructions.
class Philox {
 public:
  explicit Philox(uint64_t seed) {
    for (uint32_t round = 0; round < kRounds; ++round) {
      keys_[round][0] = static_cast<uint32_t>(seed) + round * 0x9e3779b9u;
      keys_[round][1] = static_cast<uint32_t>(seed >> 32) + round * 0xbb67ae85u;
    }
  }

  WD_FUNCTION Words operator()(uint64_t counter) const {
    Words words{static_cast<uint32_t>(counter), static_cast<uint32_t>(counter >> 32), 0, 0};
    for (const auto& key : keys_) {
      const Product first = multiply(0xd2511f53u, words.a), second = multiply(0xcd9e8d57u, words.c);
      words = {second.high ^ words.b ^ key[0], second.low, first.high ^ words.d ^ key[1], first.low};
    }
    return words;
  }

 private:
  static constexpr uint32_t kRounds = 10;

  struct Product {
    uint32_t low, high;
  };

  static WD_FUNCTION Product multiply(uint32_t a, uint32_t b) {
#ifdef __CUDA_ARCH__
    // Written in C++, this becomes a full 64-bit multiplication.
    Product product;
    asm("{ .reg .u64 wide; mul.wide.u32 wide, %2, %3; mov.b64 {%0, %1}, wide; }"
        : "=r"(product.low), "=r"(product.high)
        : "r"(a), "r"(b));
    return product;
#else
    return {a * b, static_cast<uint32_t>(uint64_t{a} * b >> 32)};
#endif
  }

  uint32_t keys_[kRounds][2];
};
