// What a byte of JSON means depends on all the bytes before it, so one thread scans a piece. The reader
// builds columns from the tokens of one piece while the next is scanned.
#include <kernels/scanJson.hpp>

#include "../bytes.hpp"
#include "../numbers/float.hpp"
#include "escapes.hpp"

namespace {

// tape.ts describes these.
enum Kind : uint32_t {
  kInteger,
  kFloat,
  kUnsigned,
  kString,
  kKey,
  kNull,
  kTrue,
  kFalse,
  kWord,
  kBadString,
  kOpenArray,
  kOpenObject,
  kCloseArray,
  kCloseObject
};
enum Expects : int64_t { kValue, kValueOrClose, kKeyOrClose, kOnlyKey, kColon, kCommaOrClose };
enum Fault : int64_t { kNone, kUnexpected, kTooDeep, kOpenString, kTooLong };
constexpr int64_t kMostDepth = 64, kMostTokenBytes = 1 << 24, kSharedKeys = 4096;

struct State {
  int64_t depth;
  // A bit for each open bracket, with the innermost lowest. It is set for an object.
  uint64_t objects;
  int64_t expects, fault, used, line, column;
};

struct Token {
  Kind kind;
  uint64_t value = 0;
};

constexpr uint64_t kOnes = 0x0101010101010101;

// The lowest bit that is set belongs to the first such byte.
inline uint64_t bytesEqualTo(uint64_t word, uint8_t byte) {
  const uint64_t differences = word ^ kOnes * byte;
  return (differences - kOnes) & ~differences & kOnes << 7;
}

// The closing quote, a line break, or the end.
inline uint8_t* endOfString(uint8_t* at, const uint8_t* end, bool& hasEscapes) {
  while (at < end) {
    if (end - at >= 8) {
      const uint64_t word = load<uint64_t>(at);
      const uint64_t stops = bytesEqualTo(word, '"') | bytesEqualTo(word, '\\') | bytesEqualTo(word, '\n');
      at += stops ? __builtin_ctzll(stops) / 8 : 8;
      if (!stops) continue;
    }
    if (*at == '"' || *at == '\n') break;
    const bool isEscape = *at++ == '\\';
    hasEscapes |= isEscape;
    at += isEscape && at < end && *at != '\n';
  }
  return at;
}

// Text that was pasted or joined may also have no-break spaces and byte-order marks.
inline int lengthOfBlank(const uint8_t* at, const uint8_t* end) {
  if (*at < 0xc2) return *at == ' ' || (*at >= '\t' && *at <= '\r');
  if (end - at >= 2 && at[0] == 0xc2 && at[1] == 0xa0) return 2;
  return end - at >= 3 && at[0] == 0xef && at[1] == 0xbb && at[2] == 0xbf ? 3 : 0;
}

inline bool endsWord(const uint8_t* at, const uint8_t* end) {
  return at == end || *at == ',' || (*at | 0x20) == '}' || (*at | 0x20) == '{' || *at == ':' || *at == '"' ||
         lengthOfBlank(at, end) > 0;
}

inline Token tokenOfNumber(const Decimal& number) {
  uint64_t bits = 0;
  if (!number.isPlain) return toFloat(number, {11, 52}, bits) ? Token{kFloat, bits} : Token{kWord};
  if (number.isNegative && number.digits == 0) return {kWord};
  if (toInteger(number, 64, true, bits)) return {kInteger, bits};
  return toInteger(number, 64, false, bits) ? Token{kUnsigned, bits} : Token{kWord};
}

// Moves `at` to the end of the word.
inline Token readWord(uint8_t*& at, const uint8_t* end) {
  uint8_t* const first = at;
  Decimal number;
  const uint8_t* const after = readDecimal(at, at + std::min(end - at, kMostTokenBytes + 1), '.', number);
  if (after && endsWord(after, end)) {
    at += after - at;
    return tokenOfNumber(number);
  }
  while (!endsWord(at, end)) ++at;
  const auto is = [&](const char* word, int64_t length) {
    return at - first == length && !memcmp(first, word, length);
  };
  return {is("null", 4) ? kNull : is("true", 4) ? kTrue : is("false", 5) ? kFalse : kWord};
}

// Gives equal keys the same number, so that the reader has to look at each only once.
class Keys {
 public:
  uint32_t numberOf(const uint8_t* key, uint32_t length) {
    uint64_t hash = length;
    for (uint32_t at = 0; at < length; at += 8)
      hash = (hash ^ hash >> 29 ^
              (length < 8 ? loadLittleEndian(key, length) : load<uint64_t>(key + std::min(at, length - 8)))) *
             0x9e3779b97f4a7c15;
    // Keys that were made to collide only get numbers of their own.
    for (uint32_t probe = 0, slot = hash >> 32; probe < kMostProbes; ++probe, ++slot) {
      uint16_t& taken = slots_[slot % kSlots];
      if (taken == 0) {
        if (count_ >= kSharedKeys) break;
        known_[count_] = {key, length};
        taken = count_ + 1;
        break;
      }
      const Known& other = known_[taken - 1];
      if (other.length == length && memcmp(other.bytes, key, length) == 0) return taken - 1;
    }
    return count_++;
  }

 private:
  static constexpr uint32_t kSlots = 2 * kSharedKeys, kMostProbes = 64;

  struct Known {
    const uint8_t* bytes;
    uint32_t length;
  };

  uint16_t slots_[kSlots] = {};
  Known known_[kSharedKeys];
  uint32_t count_ = 0;
};

inline int64_t charactersIn(const uint8_t* at, const uint8_t* end) {
  int64_t count = 0;
  for (; end - at >= 8; at += 8) {
    const uint64_t word = load<uint64_t>(at);
    count += ((~word >> 7 | word >> 6) & kOnes) * kOnes >> 56;
  }
  for (; at < end; ++at) count += (*at & 0xc0) != 0x80;
  return count;
}

// Gives the number of tokens.
int64_t scan(uint8_t* const begin, const uint8_t* const end, bool isLast, State& state, uint32_t* tokens,
             int64_t room) {
  Keys keys;
  int64_t count = 0;
  uint8_t* at = begin;
  // The column has been counted up to here.
  const uint8_t* counted = begin;
  const auto afterValue = [&] { return state.depth > 0 ? kCommaOrClose : kValue; };
  const auto fails = [&](bool condition, Fault fault) { return condition && (state.fault = fault); };

  while (at < end && count < room) {
    const uint8_t byte = *at;
    const bool takesValue = state.expects == kValue || state.expects == kValueOrClose;
    const uint8_t* first = at;
    uint8_t *last = at + 1, *next = at + 1;
    Token token{kWord};
    if (byte == ',' || byte == ':') {
      if (fails(state.expects != (byte == ',' ? kCommaOrClose : kColon), kUnexpected)) break;
      state.expects = byte == ',' && state.objects & 1 ? kOnlyKey : kValue;
      ++at;
      continue;
    } else if (byte == '"') {
      bool hasEscapes = false;
      last = endOfString(at + 1, end, hasEscapes);
      const bool isKey = state.expects == kKeyOrClose || state.expects == kOnlyKey;
      if (fails(last - at > kMostTokenBytes, kTooLong) || (last == end && !isLast)) break;
      if (fails(last == end || *last != '"', kOpenString) || fails(!isKey && !takesValue, kUnexpected)) break;
      first = at + 1;
      next = last + 1;
      int64_t length = last - first;
      if (hasEscapes && !isKey) {
        // Decoding would spoil the count of this line's characters.
        state.column += charactersIn(counted, last);
        counted = last;
        length = unescapeInPlace(at + 1, last);
      }
      token = isKey        ? Token{kKey, keys.numberOf(first, length)}
              : length < 0 ? Token{kBadString}
                           : Token{kString, static_cast<uint64_t>(length)};
      state.expects = isKey ? kColon : afterValue();
    } else if (const int blank = lengthOfBlank(at, end)) {
      at += blank;
      if (byte != '\n') continue;
      ++state.line;
      state.column = 0;
      counted = at;
      continue;
    } else if (byte == '[' || byte == '{') {
      if (fails(!takesValue, kUnexpected) || fails(state.depth >= kMostDepth, kTooDeep)) break;
      ++state.depth;
      state.objects = state.objects << 1 | (byte == '{');
      state.expects = byte == '{' ? kKeyOrClose : kValueOrClose;
      token.kind = byte == '{' ? kOpenObject : kOpenArray;
    } else if (byte == ']' || byte == '}') {
      const bool mayClose =
          state.expects == kCommaOrClose || state.expects == kValueOrClose || state.expects == kKeyOrClose;
      if (fails(!mayClose || state.depth <= 0 || (state.objects & 1) != (byte == '}'), kUnexpected)) break;
      --state.depth;
      state.objects >>= 1;
      state.expects = afterValue();
      token.kind = byte == '}' ? kCloseObject : kCloseArray;
    } else {
      next = at;
      token = readWord(next, end);
      last = next;
      if (fails(last - at > kMostTokenBytes, kTooLong) || (last == end && !isLast) ||
          fails(!takesValue, kUnexpected))
        break;
      state.expects = afterValue();
    }
    uint32_t* const cells = tokens + 4 * count++;
    cells[0] = first - begin;
    cells[1] = (last - first) << 4 | token.kind;
    memcpy(cells + 2, &token.value, sizeof token.value);
    at = next;
  }
  state.column += charactersIn(counted, at);
  state.used = at - begin;
  return count;
}

}  // namespace

template <typename T>
void ScanJsonKernel<T>::run(const wd::Call&) const {
  State own;
  memcpy(&own, state.data, sizeof own);
  own.fault = kNone;
  // A token's place has 32 bits, so a longer piece is scanned only in part.
  const int64_t size = std::min<int64_t>(text.size, UINT32_MAX);
  *count.data =
      scan(text.data, text.data + size, isLast && size == text.size, own, tokens.data, tokens.extent(0));
  memcpy(state.data, &own, sizeof own);
}
