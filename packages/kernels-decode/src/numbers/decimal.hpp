// Reads a number's digits from text. float.hpp rounds them to a float.
#pragma once

#include "../team.hpp"

// digits * 10^exponent.
struct Decimal {
  uint64_t digits;
  int exponent;
  bool isNegative;
  // Whether it has a further digit that isn't zero, for which `digits` has no room.
  bool isCut;
  // Whether it was written with neither a decimal mark nor an exponent.
  bool isPlain;
};

DEVICE_FUNCTION bool isDigit(uint8_t byte) { return static_cast<uint8_t>(byte - '0') < 10; }

// Whether the text starts with `word`, which is in lower case, in any case.
template <int kSize>
DEVICE_FUNCTION bool startsWithWord(const uint8_t* at, const uint8_t* end, const char (&word)[kSize]) {
  if (end - at < kSize - 1) return false;
  for (int i = 0; i < kSize - 1; ++i) {
    if ((word[i] >= 'a' ? at[i] | 0x20 : at[i]) != word[i]) return false;
  }
  return true;
}

template <int kSize>
DEVICE_FUNCTION bool isWord(const uint8_t* at, const uint8_t* end, const char (&word)[kSize]) {
  return end - at == kSize - 1 && startsWithWord(at, end, word);
}

// For a number that may have more digits than 64 bits hold.
DEVICE_FUNCTION void keepLeadingDigits(const uint8_t* at, const uint8_t* end, Decimal& number) {
  constexpr uint64_t kTenth = UINT64_MAX / 10;
  number.digits = 0;
  for (bool isFull = false; at < end; ++at) {
    if (!isDigit(*at)) continue;
    const int digit = *at - '0';
    isFull |= number.digits > kTenth || (number.digits == kTenth && digit > 5);
    if (!isFull) number.digits = 10 * number.digits + digit;
    number.exponent += isFull;
    number.isCut |= isFull && digit > 0;
  }
}

// Reads forms such as 12, +1.5, .5, 5. and -1e-7, and gives where the number ends, or null if there is none.
// `mark` is the decimal mark, or -1 for none. Any mark but a point needs digits on both sides. The text must
// be shorter than 2^30 bytes.
DEVICE_FUNCTION const uint8_t* readDecimal(const uint8_t* at, const uint8_t* end, int mark, Decimal& number) {
  if (at == end) return nullptr;
  number = {0, 0, *at == '-', false, true};
  at += *at == '-' || *at == '+';
  const uint8_t* const first = at;
  for (; at < end && isDigit(*at); ++at) number.digits = 10 * number.digits + (*at - '0');
  int count = at - first;
  if (at < end && *at == mark) {
    const uint8_t* const fraction = ++at;
    for (; at < end && isDigit(*at); ++at) number.digits = 10 * number.digits + (*at - '0');
    if (mark != '.' && (count == 0 || at == fraction)) return nullptr;
    number.exponent = fraction - at;
    number.isPlain = false;
    count -= number.exponent;
  }
  if (count == 0) return nullptr;
  if (count > 19) keepLeadingDigits(first, at, number);
  if (at == end || (*at | 0x20) != 'e') return at;

  if (++at == end) return nullptr;
  const bool isDown = *at == '-';
  at += isDown || *at == '+';
  if (at == end || !isDigit(*at)) return nullptr;
  int written = 0;
  for (; at < end && isDigit(*at); ++at)
    written = written < 100'000'000 ? 10 * written + (*at - '0') : 1 << 30;
  number.exponent += isDown ? -written : written;
  number.isPlain = false;
  return at;
}

// Whether the whole text is a number such as 1,234.5, 1.234,5 or 1'234, with the decimal mark `mark` and at
// most 19 digits.
DEVICE_FUNCTION bool readGrouped(const uint8_t* at, const uint8_t* end, int mark, Decimal& number) {
  if (at == end || end - at > 32 || (mark != '.' && mark != ',')) return false;
  number = {0, 0, *at == '-', false, true};
  at += *at == '-' || *at == '+';
  int count = 0;
  const auto readDigits = [&] {
    const int before = count;
    for (; at < end && isDigit(*at); ++at, ++count) number.digits = 10 * number.digits + (*at - '0');
    return count - before;
  };
  if (at == end || *at == '0' || readDigits() > 3 || count == 0 || at == end) return false;
  const uint8_t separator = *at;
  if (separator != (mark == '.' ? ',' : '.') && separator != ' ' && separator != '\'') return false;
  while (at < end && *at == separator) {
    ++at;
    if (readDigits() != 3) return false;
  }
  if (at < end && *at == mark) {
    ++at;
    number.exponent = -readDigits();
    number.isPlain = false;
  }
  return at == end && count <= 19;
}

// Gives the bits of an integer of `width` bits. It is false for a fraction, and for a number that doesn't
// fit. 3.0 and 1.5e3 are whole.
DEVICE_FUNCTION bool toInteger(Decimal number, int width, bool isSigned, uint64_t& bits) {
  uint64_t size = number.digits;
  if (number.isCut) return false;
  for (; size != 0 && number.exponent < 0; ++number.exponent, size /= 10) {
    if (size % 10 != 0) return false;
  }
  for (; size != 0 && number.exponent > 0; --number.exponent, size *= 10) {
    if (size > UINT64_MAX / 10) return false;
  }
  const uint64_t most = UINT64_MAX >> (64 - width + isSigned);
  bits = number.isNegative ? 0 - size : size;
  return size <= (!number.isNegative ? most : isSigned ? most + 1 : 0);
}
