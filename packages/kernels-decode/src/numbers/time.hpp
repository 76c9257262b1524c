// Reads dates and timestamps in ISO 8601.
#pragma once

#include "decimal.hpp"

struct Time {
  // Since 1970.
  int32_t days;
  // Since that day's midnight in UTC, so they may be negative.
  int32_t seconds;
  uint32_t nanoseconds;
  bool hasClock, hasZone;
};

namespace times {

// It is above 99 unless both are digits.
DEVICE_FUNCTION int twoDigits(const uint8_t* at) {
  return isDigit(at[0]) && isDigit(at[1]) ? 10 * (at[0] - '0') + (at[1] - '0') : 100;
}

DEVICE_FUNCTION bool readDate(const uint8_t* at, int32_t& days) {
  const uint32_t century = twoDigits(at), inCentury = twoDigits(at + 2);
  const uint32_t month = twoDigits(at + 5), day = twoDigits(at + 8);
  const bool isLeap = (inCentury == 0 ? century : inCentury) % 4 == 0;
  const uint32_t longest = month == 2 ? 28 + isLeap : 30 + ((month + month / 8) & 1);
  // Years that start in March have their leap day at the end. They count from -400, so that none is negative.
  const uint32_t year = 100 * century + inCentury + 400 - (month < 3);
  const uint32_t inYear = (153 * (month < 3 ? month + 9 : month - 3) + 2) / 5 + day - 1;
  days = static_cast<int32_t>(365 * year + year / 4 - year / 100 + year / 400 + inYear) - 865'565;
  return century < 100 && inCentury < 100 && at[4] == '-' && at[7] == '-' && month - 1 < 12 &&
         day - 1 < longest;
}

DEVICE_FUNCTION bool readZone(const uint8_t* at, int length, int32_t& seconds) {
  if (length == 1) return *at == 'Z';
  if (length == 3 && at[0] == 'U') return at[1] == 'T' && at[2] == 'C';
  if ((*at != '+' && *at != '-') || (length != 3 && length != 5 && (length != 6 || at[3] != ':')))
    return false;
  const int hours = twoDigits(at + 1), minutes = length == 3 ? 0 : twoDigits(at + length - 2);
  seconds += (*at == '+' ? -60 : 60) * (60 * hours + minutes);
  return hours < 24 && minutes < 60;
}

}  // namespace times

// Whether the whole text is a date, or one with a time of day and perhaps a zone. Digits below a nanosecond
// are left out.
DEVICE_FUNCTION bool readTime(const uint8_t* at, const uint8_t* end, Time& time) {
  using namespace times;
  time = {0, 0, 0, end - at > 10, false};
  if (end - at < 10 || !readDate(at, time.days)) return false;
  if (!time.hasClock) return true;
  if (end - at < 16 || (at[10] != 'T' && at[10] != ' ') || at[13] != ':') return false;
  const int hours = twoDigits(at + 11), minutes = twoDigits(at + 14);
  int seconds = 0;
  at += 16;
  if (end - at >= 3 && *at == ':') {
    seconds = twoDigits(at + 1);
    at += 3;
    if (end - at >= 2 && *at == '.' && isDigit(at[1])) {
      uint32_t worth = 100'000'000;
      for (++at; at < end && isDigit(*at); ++at, worth /= 10) time.nanoseconds += (*at - '0') * worth;
    }
  }
  time.seconds = 3600 * hours + 60 * minutes + seconds;
  // 24:00 is the end of the day.
  if (minutes > 59 || seconds > 59 || time.seconds + (time.nanoseconds > 0) > 86'400) return false;
  at += at < end && *at == ' ';
  time.hasZone = at < end;
  return !time.hasZone || (end - at <= 6 && readZone(at, end - at, time.seconds));
}

// Counts steps of 10^-digits seconds, where `digits` is 3, 6 or 9. It is false if int64 can't hold them, and
// unless `mayRound` also if the time is finer than that.
DEVICE_FUNCTION bool toTicks(Time time, int digits, bool mayRound, int64_t& ticks) {
  const uint32_t perSecond = digits == 3 ? 1000 : digits == 6 ? 1'000'000 : 1'000'000'000;
  const uint32_t part = digits == 3   ? time.nanoseconds / 1'000'000
                        : digits == 6 ? time.nanoseconds / 1000
                                      : time.nanoseconds;
  const int64_t seconds = int64_t{86'400} * time.days + time.seconds;
  ticks = static_cast<int64_t>(static_cast<uint64_t>(seconds) * perSecond + part);
  // In the first and last seconds of the range, a time that doesn't fit wraps to the other sign.
  if (digits == 9)
    return seconds >= -9'223'372'037 && seconds <= 9'223'372'036 && (ticks < 0) == (seconds < 0);
  return mayRound || part * (digits == 3 ? 1'000'000 : 1000) == time.nanoseconds;
}
