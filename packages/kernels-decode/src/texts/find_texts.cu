// Numbers texts in the order in which they first appear, with a hash table that lasts from call to call.
#include <kernels/appendTexts.hpp>
#include <kernels/findTexts.hpp>
#include <warpdock/hash.hpp>

#include "../bytes.hpp"
#include "../compact.hpp"
#include "../tables.hpp"

namespace {

struct Text {
  DEVICE_FUNCTION uint64_t wordAt(uint32_t at) const {
    return length - at >= 8 ? load<uint64_t>(bytes + at) : loadLittleEndian(bytes + at, length - at);
  }

  DEVICE_FUNCTION uint64_t hash(uint64_t seed) const {
    uint64_t state = seed + length * 0x9e3779b97f4a7c15;
    uint64_t at = 0;
    if (length >= 64) {
      // Each step waits for the one before it, so a long text is hashed as four that run side by side.
      uint64_t parts[4] = {state, state + 1, state + 2, state + 3};
      for (; at + 32 <= length; at += 32) {
        for (int i = 0; i < 4; ++i)
          parts[i] = wd::hashOf(parts[i] ^ load<uint64_t>(bytes + at + 8 * i)) + seed;
      }
      for (const uint64_t part : parts) state = wd::hashOf(state ^ part) + seed;
    }
    for (; at < length; at += 8) state = wd::hashOf(state ^ wordAt(at)) + seed;
    return state;
  }

  DEVICE_FUNCTION bool operator==(Text other) const {
    if (length != other.length) return false;
    for (uint64_t at = 0; at < length; at += 8) {
      if (wordAt(at) != other.wordAt(at)) return false;
    }
    return true;
  }

  const uint8_t* bytes;
  uint32_t length;
};

// An id below `known` is a label's code, and the others count the spans. A slot holds an id, and above it as
// much of the text's hash as fits.
struct Texts {
  static constexpr uint32_t kEmpty = ~0u;

  DEVICE_FUNCTION Text textOf(uint32_t id) const {
    if (id >= known) {
      const Span span = id - known < count ? spans[id - known] : Span{0, Span::kNull};
      return span.isWithin(source.size) ? Text{source.data + span.from, span.length} : Text{nullptr, 0};
    }
    const uint32_t begin = id > 0 ? ends[id - 1] : 0, end = ends[id];
    return begin <= end && end <= labels.size ? Text{labels.data + begin, end - begin} : Text{nullptr, 0};
  }

  // Gives the text's slot, which ends up with the least id that has this text.
  DEVICE_FUNCTION uint32_t insert(uint32_t id) const {
    const Text text = textOf(id);
    const uint64_t hash = text.hash(seed);
    const uint32_t tag = hash >> 32 & ~mask;
    uint32_t slot = hash & mask;
    for (uint32_t tries = 0; tries <= mask; ++tries, slot = (slot + 1) & mask) {
      uint32_t held = atomicLoad(slots + slot);
      if (held == kEmpty) held = compareExchange(slots + slot, kEmpty, tag | id);
      if (held == kEmpty) return slot;
      if ((held & ~mask) != tag || !(textOf(held & mask) == text)) continue;
      if (held > (tag | id)) atomicLeast(slots + slot, tag | id);
      return slot;
    }
    return kEmpty;
  }

  Memory<const uint8_t> source, labels;
  const Span* spans;
  const uint32_t* ends;
  uint32_t* slots;
  uint32_t count, known, mask;
  uint64_t seed;
  // First each text's slot, then the id in that slot, and at last its code.
  uint32_t* codes;
  uint32_t* slotOfText;
  Span* fresh;
  int64_t *freshCount, *freshBytes;
};

struct InsertLabels : Texts {
  DEVICE_FUNCTION void operator()(int64_t code) const { insert(code); }
};

struct InsertTexts : Texts {
  DEVICE_FUNCTION void operator()(int64_t index) const {
    slotOfText[index] = spans[index].isWithin(source.size) ? insert(known + index) : kEmpty;
  }
};

struct ReadIds : Texts {
  DEVICE_FUNCTION void operator()(int64_t index) const {
    codes[index] = slotOfText[index] == kEmpty ? kEmpty : slots[slotOfText[index]] & mask;
  }
};

struct NumberFresh : Texts {
  DEVICE_FUNCTION Tally weigh(int64_t index) const {
    return codes[index] == known + index ? Tally{1, spans[index].length} : Tally{0, 0};
  }
  DEVICE_FUNCTION void place(int64_t index, Tally before) const {
    uint32_t& slot = slots[slotOfText[index]];
    slot = (slot & ~mask) | (known + before.count);
    fresh[before.count] = spans[index];
  }
  DEVICE_FUNCTION void finish(Tally total) const {
    *freshCount = total.count;
    *freshBytes = total.size;
  }
};

struct ReadCodes : Texts {
  DEVICE_FUNCTION void operator()(int64_t index) const {
    if (codes[index] >= known && codes[index] != kEmpty) codes[index] = slots[slotOfText[index]] & mask;
  }
};

void findTexts(wd::Workspace& work, const FindTextsKernel<uint8_t>& call) {
  const int64_t count = call.spans.extent(0);
  const Texts texts{Memory(call.source),
                    Memory(call.labels),
                    reinterpret_cast<const Span*>(call.spans.data),
                    call.ends.data,
                    call.slots.data,
                    static_cast<uint32_t>(count),
                    static_cast<uint32_t>(call.ends.size),
                    static_cast<uint32_t>(call.slots.size - 1),
                    call.seed,
                    call.codes.as<uint32_t>().data,
                    work.take<uint32_t>(count),
                    reinterpret_cast<Span*>(call.fresh.data),
                    call.count.data,
                    call.bytes.data};
  if (!call.isFilled) {
    setAll(work, texts.slots, call.slots.size, Texts::kEmpty);
    wd::forEach(work, texts.known, InsertLabels{texts});
  }
  wd::forEach(work, count, InsertTexts{texts});
  wd::forEach(work, count, ReadIds{texts});
  compact(work, count, NumberFresh{texts});
  wd::forEach(work, count, ReadCodes{texts});
}

struct Append {
  DEVICE_FUNCTION uint32_t lengthOf(int64_t index) const {
    return spans[index].isWithin(source.size) ? spans[index].length : 0;
  }
  DEVICE_FUNCTION Tally weigh(int64_t index) const { return {1, lengthOf(index)}; }
  DEVICE_FUNCTION void place(int64_t index, Tally before) const {
    const uint32_t length = lengthOf(index);
    ends[index] = offset + before.size + length;
    if (length > 0 && target.has(before.size, length))
      memcpy(target.data + before.size, source.data + spans[index].from, length);
  }
  DEVICE_FUNCTION void finish(Tally) const {}

  Memory<const uint8_t> source;
  const Span* spans;
  Memory<uint8_t> target;
  uint32_t* ends;
  int64_t offset;
};

}  // namespace

WD_DEFINE_WORK(FindTexts, findTexts(work, *this))

WD_DEFINE_WORK(AppendTexts, compact(work, ends.size,
                                    Append{Memory(source), reinterpret_cast<const Span*>(spans.data),
                                           Memory(target), ends.data, offset}))
