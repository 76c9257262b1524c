// Single values as text. Each function writes from `to` on, and gives the end of what it wrote.
#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <string_view>

#include "../tables.hpp"

// No value but a text takes more. The longest is a decimal of 77 digits and 76 zeros.
constexpr int kLongestValue = 192;

inline char* put(char* to, std::string_view text) { return std::copy(text.begin(), text.end(), to); }

template <typename T>
char* putInteger(char* to, T value) {
  return std::to_chars(to, to + 20, value).ptr;
}

// Exactly `count` digits, with zeros in front.
inline char* putDigits(char* to, uint64_t value, int count) {
  for (int place = count - 1; place >= 0; --place, value /= 10)
    to[place] = static_cast<char>('0' + value % 10);
  return to + count;
}

// The digits of a finite float, laid out as JavaScript would. Without `precision`, they are the fewest that
// read back as the same T.
template <typename T, typename... Precision>
char* putFloat(char* to, T value, bool marksWhole, Precision... precision) {
  if (std::signbit(value)) *to++ = '-';
  char text[32];
  char* const end =
      std::to_chars(text, std::end(text), std::abs(value), std::chars_format::scientific, precision...).ptr;
  const char* const mark = end[-4] == 'e' ? end - 4 : end - 5;
  int exponent = 0;
  std::from_chars(mark + (mark[1] == '+' ? 2 : 1), end, exponent);
  // The first digit moves onto the point, next to the others.
  if (mark > text + 1) text[1] = text[0];
  std::string_view digits =
      mark > text + 1 ? std::string_view(text + 1, mark - text - 1) : std::string_view(text, 1);
  while (digits.size() > 1 && digits.back() == '0') digits.remove_suffix(1);

  const int count = digits.size(), point = exponent + 1;
  if (point > 21 || point <= -6) {
    *to++ = digits[0];
    if (count > 1) to = put(put(to, "."), digits.substr(1));
    return putInteger(put(to, exponent < 0 ? "e" : "e+"), exponent);
  }
  if (point <= 0) return put(std::fill_n(put(to, "0."), -point, '0'), digits);
  if (point < count) return put(put(put(to, digits.substr(0, point)), "."), digits.substr(point));
  return put(std::fill_n(put(to, digits), point - count, '0'), marksWhole ? ".0" : "");
}

// An integer in two's complement, with its lowest word first, times 10^(zeros - scale).
template <size_t kWords>
char* putDecimal(char* to, std::array<uint64_t, kWords> words, int scale, int zeros) {
  if (words.back() >> 63) {
    *to++ = '-';
    bool carries = true;
    for (uint64_t& word : words) {
      word = ~word + carries;
      carries = carries && word == 0;
    }
  }
  constexpr uint64_t kGroup = 10'000'000'000'000'000'000u;
  uint64_t groups[kWords];
  int groupCount = 0;
  while (std::any_of(words.begin() + 1, words.end(), [](uint64_t word) { return word != 0; })) {
    __uint128_t rest = 0;
    for (size_t word = kWords; word-- > 0;) {
      rest = rest << 64 | words[word];
      words[word] = static_cast<uint64_t>(rest / kGroup);
      rest %= kGroup;
    }
    groups[groupCount++] = static_cast<uint64_t>(rest);
  }
  char text[kLongestValue];
  char* end = putInteger(text, words[0]);
  while (groupCount > 0) end = putDigits(end, groups[--groupCount], 19);
  if (text[0] != '0') end = std::fill_n(end, zeros, '0');

  const std::string_view digits(text, end - text);
  const int point = static_cast<int>(digits.size()) - scale;
  if (scale == 0) return put(to, digits);
  if (point <= 0) return put(std::fill_n(put(to, "0."), -point, '0'), digits);
  return put(put(put(to, digits.substr(0, point)), "."), digits.substr(point));
}

inline int64_t floorOfQuotient(int64_t a, int64_t b) { return a / b - (a % b < 0); }

// Days since 1970. A year outside 0 to 9999 gets a sign and six digits or more, as in JavaScript.
inline char* putDate(char* to, int64_t days) {
  // Counted from 1 March of the year 0, a leap day is the last of its year, its century and its 400 years.
  constexpr int64_t kDaysTo1970 = 719'468, kIn400Years = 146'097;
  const int64_t cycle = floorOfQuotient(days + kDaysTo1970, kIn400Years);
  uint32_t day = days + kDaysTo1970 - cycle * kIn400Years;
  const uint32_t century = std::min(day / 36'524, 3u);
  day -= century * 36'524;
  const uint32_t leapYears = day / 1461, years = std::min(day % 1461 / 365, 3u);
  day = day % 1461 - years * 365;
  // From March on, five months have 153 days.
  const uint32_t month = (5 * day + 2) / 153;
  const int64_t year = 400 * cycle + 100 * century + 4 * leapYears + years + (month >= 10);

  if (year >= 0 && year <= 9999) {
    to = putDigits(to, year, 4);
  } else {
    *to++ = year < 0 ? '-' : '+';
    to = std::abs(year) < 1'000'000 ? putDigits(to, std::abs(year), 6) : putInteger(to, std::abs(year));
  }
  to = putDigits(put(to, "-"), (month + 2) % 12 + 1, 2);
  return putDigits(put(to, "-"), day - (153 * month + 2) / 5 + 1, 2);
}

constexpr int64_t kPowersOfTen[] = {1,       10,        100,        1000,        10'000,
                                    100'000, 1'000'000, 10'000'000, 100'000'000, 1'000'000'000};

// A second has 10^scale ticks.
inline char* putTime(char* to, int64_t ticks, int scale) {
  if (ticks < 0) *to++ = '-';
  const uint64_t size = ticks < 0 ? 0 - static_cast<uint64_t>(ticks) : ticks;
  const uint64_t seconds = size / kPowersOfTen[scale], hours = seconds / 3600;
  to = hours < 100 ? putDigits(to, hours, 2) : putInteger(to, hours);
  to = putDigits(put(to, ":"), seconds / 60 % 60, 2);
  to = putDigits(put(to, ":"), seconds % 60, 2);
  return scale > 0 ? putDigits(put(to, "."), size % kPowersOfTen[scale], scale) : to;
}

inline char* putTimestamp(char* to, int64_t ticks, int scale) {
  const int64_t inDay = 86'400 * kPowersOfTen[scale], rest = ticks % inDay;
  return putTime(put(putDate(to, floorOfQuotient(ticks, inDay)), "T"), rest < 0 ? rest + inDay : rest, scale);
}

// It takes up to twice the text's bytes, and its quotes.
inline char* putCsvText(char* to, std::string_view text) {
  *to++ = '"';
  for (const char byte : text) {
    *to++ = byte;
    if (byte == '"') *to++ = byte;
  }
  return put(to, "\"");
}

// It takes up to six times the text's bytes, and its quotes.
inline char* putJsonText(char* to, std::string_view text) {
  *to++ = '"';
  for (const char byte : text) {
    if (static_cast<uint8_t>(byte) >= ' ' && byte != '"' && byte != '\\') {
      *to++ = byte;
    } else if (const size_t known = std::string_view("\"\\\b\f\n\r\t").find(byte); known != text.npos) {
      *to++ = '\\';
      *to++ = "\"\\bfnrt"[known];
    } else {
      to = put(to, byte < 16 ? "\\u000" : "\\u001");
      *to++ = "0123456789abcdef"[byte & 15];
    }
  }
  return put(to, "\"");
}
