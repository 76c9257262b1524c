// A team takes one row of the table, which decode-arrays.ts describes.
#include <kernels/decodeArrays.hpp>

#include "../bytes.hpp"
#include "../tables.hpp"

namespace {

enum Operation {
  kSetValid,
  kAndValid,
  kBooleans,
  kCopy,
  kWiden,
  kSignedIndices,
  kUnsignedIndices,
  kOffsets,
  kFixedSpans,
  kViews
};

struct Task {
  int64_t operation, count, from, origin, storedWidth, to, width, filler, validAt, base, limit;
};

// A buffer that views point into.
struct Range {
  int64_t from, bytes;
};

class ArrayDecoder {
 public:
  DEVICE_FUNCTION ArrayDecoder(Task task, Memory<const uint8_t> source, Memory<uint8_t> target)
      : task(task), source(source), target(target) {}

  // Each of these says whether this thread's elements were sound.
  DEVICE_FUNCTION bool decode(Table<Range> ranges, int64_t rangeCount) const {
    if (!isWordSize(task.width) || !target.hasArray(task.to, task.count, task.width)) return false;
    if (task.validAt >= 0 && !target.hasArray(task.validAt, task.count, 1)) return false;
    switch (task.operation) {
      case kSetValid:
      case kAndValid:
      case kBooleans: return task.width == 1 && unpackBits();
      case kCopy: return task.storedWidth == task.width && hasStored(task.count) && copy();
      case kWiden: return task.storedWidth == 4 && task.width == 8 && hasStored(task.count) && widen();
      case kSignedIndices:
      case kUnsignedIndices:
        return task.storedWidth <= 8 && task.width == 4 && hasStored(task.count) && readIndices();
      case kOffsets:
        return (task.storedWidth == 4 || task.storedWidth == 8) && task.width == 8 &&
               hasStored(task.count + 1) && readOffsets();
      case kFixedSpans: return task.width == 8 && task.limit <= UINT32_MAX && makeSpans();
      case kViews:
        return task.storedWidth == 16 && task.width == 8 && hasStored(task.count) &&
               readViews(ranges, rangeCount);
      default: return false;
    }
  }

 private:
  DEVICE_FUNCTION bool hasStored(int64_t count) const {
    return isWordSize(task.storedWidth) && source.has(task.from, count * task.storedWidth);
  }
  DEVICE_FUNCTION const uint8_t* storedAt(int64_t row) const {
    return source.data + task.from + row * task.storedWidth;
  }
  DEVICE_FUNCTION bool isValid(int64_t row) const {
    return task.validAt < 0 || target.data[task.validAt + row];
  }

  // Stores make(row, isSound) in each valid row.
  template <typename T, typename Make>
  DEVICE_FUNCTION bool fill(T null, Make make) const {
    T* const out = target.as<T>(task.to);
    bool isSound = true;
    for (int64_t row = rank(); row < task.count; row += kTeam)
      out[row] = isValid(row) ? make(row, isSound) : null;
    return isSound;
  }

  // Without a bitmap, every row is valid.
  DEVICE_FUNCTION bool unpackBits() const {
    const bool hasBits = task.from >= 0;
    if (hasBits && (task.origin < 0 || !source.has(task.from, (task.origin + task.count + 7) / 8)))
      return false;
    return fill<uint8_t>(0, [&](int64_t row, bool&) {
      const int64_t bit = task.origin + row;
      const bool isSet = !hasBits || source.data[task.from + bit / 8] >> bit % 8 & 1;
      return isSet && (task.operation != kAndValid || target.data[task.to + row]);
    });
  }

  DEVICE_FUNCTION bool copy() const {
    const uint8_t* const from = storedAt(0);
    if (kTeam == 1 && task.validAt < 0) return memcpy(target.data + task.to, from, task.count * task.width);
    return withWord(task.width, [&](auto word) {
      using Word = decltype(word);
      Word* const out = target.as<Word>(task.to);
      const Word null = bitsOfNull<Word>(task.filler);
      const int words = task.width / sizeof(Word);
      for (int64_t row = rank(); row < task.count; row += kTeam) {
        for (int64_t at = row * words; at < (row + 1) * words; ++at)
          out[at] = isValid(row) ? load<Word>(from + at * sizeof(Word)) : null;
      }
      return true;
    });
  }

  DEVICE_FUNCTION bool widen() const {
    return fill<int64_t>(0, [&](int64_t row, bool&) { return load<int32_t>(storedAt(row)); });
  }

  DEVICE_FUNCTION bool readIndices() const {
    const uint64_t sign = task.operation == kSignedIndices ? uint64_t{1} << (8 * task.storedWidth - 1) : 0;
    const uint64_t limit = std::clamp<int64_t>(task.limit, 0, INT32_MAX);
    return fill<int32_t>(-1, [&](int64_t row, bool& isSound) {
      const uint64_t index = withWord(
          task.storedWidth, [&](auto word) -> uint64_t { return load<decltype(word)>(storedAt(row)); });
      const bool isInside = index < limit && !(index & sign);
      isSound &= isInside;
      return isInside ? static_cast<int32_t>(task.base + index) : -1;
    });
  }

  DEVICE_FUNCTION Span spanOf(int64_t from, int64_t length, bool& isSound) const {
    const bool fits = from >= 0 && length >= 0 && from + length < UINT32_MAX;
    isSound &= fits;
    return fits ? Span{static_cast<uint32_t>(from), static_cast<uint32_t>(length)} : Span{0, Span::kNull};
  }

  DEVICE_FUNCTION bool readOffsets() const {
    return fill(Span{0, Span::kNull}, [&](int64_t row, bool& isSound) {
      const auto offsetAt = [&](int64_t at) -> int64_t {
        return task.storedWidth == 4 ? load<int32_t>(storedAt(at)) : load<int64_t>(storedAt(at));
      };
      const int64_t begin = offsetAt(row), end = offsetAt(row + 1), least = task.origin;
      const bool isInside = begin >= least && begin <= end && end <= task.limit;
      return spanOf(isInside ? task.base + begin - least : -1, isInside ? end - begin : 0, isSound);
    });
  }

  DEVICE_FUNCTION bool makeSpans() const {
    const int64_t length = std::min<int64_t>(task.limit, INT32_MAX);
    return fill(Span{0, Span::kNull}, [&](int64_t row, bool& isSound) {
      return spanOf(task.base + row * length, length, isSound);
    });
  }

  // A view is a length, and then either a short text or the buffer and the offset of a longer one.
  DEVICE_FUNCTION bool readViews(Table<Range> ranges, int64_t rangeCount) const {
    constexpr uint32_t kLongestInline = 12;
    if (task.base < 0 || task.base + task.limit > rangeCount) return false;
    return fill(Span{0, Span::kNull}, [&](int64_t row, bool& isSound) {
      const uint8_t* const view = storedAt(row);
      const int64_t length = load<uint32_t>(view), buffer = load<uint32_t>(view + 8),
                    offset = load<uint32_t>(view + 12);
      if (length <= kLongestInline) return spanOf(view + 4 - source.data - task.origin, length, isSound);
      const Range range = buffer < task.limit ? ranges[task.base + buffer] : Range{0, 0};
      return spanOf(offset + length <= range.bytes ? range.from + offset - task.origin : -1, length, isSound);
    });
  }

  const Task task;
  const Memory<const uint8_t> source;
  const Memory<uint8_t> target;
};

struct DecodeArrays {
  DEVICE_FUNCTION void operator()(int64_t index) const {
    const bool isDamaged = anyInTeam(!ArrayDecoder(tasks[index], source, target).decode(ranges, rangeCount));
    if (rank() == 0) damaged[index].bits = isDamaged;
  }

  Table<Task> tasks;
  Table<Range> ranges;
  int64_t rangeCount;
  Memory<const uint8_t> source;
  Memory<uint8_t> target;
  wd::bool8* damaged;
};

}  // namespace

template <typename T>
void DecodeArraysKernel<T>::run(const wd::Call& call) const {
  forEachTeam(wd::Workspace(call), damaged.size,
              DecodeArrays{{tasks.data},
                           {ranges ? ranges->data : nullptr},
                           ranges ? ranges->extent(0) : 0,
                           Memory(source),
                           Memory(target),
                           damaged.data});
}
