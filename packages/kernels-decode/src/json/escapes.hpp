// Decodes the escapes of a JSON string.
#pragma once

#include <cstdint>
#include <cstring>

namespace escapes {

// Reads \uXXXX, and gives -1 if that isn't there.
inline int32_t readUnit(const uint8_t*& at, const uint8_t* end) {
  if (end - at < 6 || at[0] != '\\' || at[1] != 'u') return -1;
  int32_t unit = 0;
  for (int i = 2; i < 6; ++i) {
    const uint8_t digit = at[i] - '0', letter = (at[i] | 0x20) - 'a';
    if (digit > 9 && letter > 5) return -1;
    unit = 16 * unit + (digit <= 9 ? digit : 10 + letter);
  }
  at += 6;
  return unit;
}

// Reads the escape at `at`, or two that make a surrogate pair. It gives -1 if they stand for no character.
inline int32_t readCharacter(const uint8_t*& at, const uint8_t* end) {
  constexpr char kLetters[] = "\"\\/bfnrt", kMeanings[] = "\"\\/\b\f\n\r\t";
  for (int i = 0; i < 8 && at[1] != 'u'; ++i) {
    if (at[1] != kLetters[i]) continue;
    at += 2;
    return kMeanings[i];
  }
  const int32_t high = readUnit(at, end);
  if (high < 0xd800 || high > 0xdfff) return high;
  const int32_t low = high < 0xdc00 ? readUnit(at, end) : -1;
  return low < 0xdc00 || low > 0xdfff ? -1 : 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00);
}

inline uint8_t* writeUtf8(uint8_t* to, int32_t code) {
  const int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  *to++ = more == 0 ? code : (0xff80 >> more | code >> 6 * more) & 0xff;
  for (int shift = 6 * (more - 1); shift >= 0; shift -= 6) *to++ = 0x80 | (code >> shift & 0x3f);
  return to;
}

inline const uint8_t* nextEscape(const uint8_t* at, const uint8_t* end) {
  if (at >= end || *at == '\\') return at;
  const void* const found = memchr(at, '\\', end - at);
  return found ? static_cast<const uint8_t*>(found) : end;
}

}  // namespace escapes

// Gives the new length, or -1 for a bad escape, and then changes nothing. Every backslash that starts an
// escape must have a byte after it.
inline int64_t unescapeInPlace(uint8_t* const begin, const uint8_t* end) {
  using namespace escapes;
  for (const uint8_t* at = nextEscape(begin, end); at < end; at = nextEscape(at, end)) {
    if (readCharacter(at, end) < 0) return -1;
  }
  uint8_t* to = begin;
  for (const uint8_t* at = begin;; to = writeUtf8(to, readCharacter(at, end))) {
    const uint8_t* const escape = nextEscape(at, end);
    if (escape > at) memmove(to, at, escape - at);
    to += escape - at;
    at = escape;
    if (at == end) return to - begin;
  }
}
