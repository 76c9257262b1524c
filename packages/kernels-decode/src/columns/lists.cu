// From lists that are spans of items to rows of one width.
#include <kernels/measureLists.hpp>
#include <kernels/packLists.hpp>
#include <warpdock/divisor.hpp>

#include "../tables.hpp"

namespace {

struct Measure {
  // The cells of the result, which lists.ts describes.
  enum Cell { kFirstList, kFirstOdd, kFirstNull, kFirstGap, kCells };

  const Span* spans;
  int64_t width;
  uint64_t* out;
};

struct FindFirstRows : Measure {
  DEVICE_FUNCTION void operator()(int64_t row) const {
    atomicLeast(out + (spans[row].isNull() ? kFirstNull : kFirstList), static_cast<uint64_t>(row));
  }
};

struct FindOddRows : Measure {
  DEVICE_FUNCTION void operator()(int64_t row) const {
    const Span span = spans[row];
    if (span.isNull()) return;
    if (span.length != (width >= 0 ? width : spans[out[kFirstList]].length))
      atomicLeast(out + kFirstOdd, static_cast<uint64_t>(row));
    if (span.from != static_cast<uint64_t>(row) * span.length)
      atomicLeast(out + kFirstGap, static_cast<uint64_t>(row));
  }
};

template <typename Word>
struct PackItems {
  DEVICE_FUNCTION void operator()(int64_t index) const {
    const auto [row, place] = rowWords.divide(index);
    const Span span = spans[row];
    const int64_t item = span.from + place / words;
    const bool isThere = span.isWithin(itemCount) && place / words < span.length;
    out[index] = isThere ? items[item * words + place % words] : filler;
    if (isThere && itemValid && !(itemValid[item] & 1))
      atomicLeast(firstNullItem, static_cast<uint64_t>(row));
  }

  const Word* items;
  int64_t itemCount, words;
  const Span* spans;
  const uint8_t* itemValid;
  wd::Divisor rowWords;
  Word filler;
  Word* out;
  uint64_t* firstNullItem;
};

struct FlagLists {
  DEVICE_FUNCTION void operator()(int64_t row) const { valid[row].bits = !spans[row].isNull(); }

  const Span* spans;
  wd::bool8* valid;
};

}  // namespace

template <typename T>
void MeasureListsKernel<T>::run(const wd::Call& call) const {
  const wd::Workspace work(call);
  const Measure measure{reinterpret_cast<const Span*>(spans.data), width.value_or(-1),
                        out.template as<uint64_t>().data};
  setAll(work, measure.out, Measure::kCells, kNowhere);
  wd::forEach(work, spans.extent(0), FindFirstRows{measure});
  wd::forEach(work, spans.extent(0), FindOddRows{measure});
}

template <typename T>
void PackListsKernel<T>::run(const wd::Call& call) const {
  using Word = wd::BitsOf<T>;
  const wd::Workspace work(call);
  const Span* const lists = reinterpret_cast<const Span*>(spans.data);
  uint64_t* const problem = startProblem(work, firstNullItem);
  wd::forEach(work, valid.size, FlagLists{lists, valid.data});
  if (values.size == 0) return;
  const int64_t words = items.ndim > 1 ? items.extent(1) : 1;
  wd::forEach(work, values.size,
              PackItems<Word>{items.template as<const Word>().data, items.extent(0), words, lists,
                              itemValid ? itemValid->data : nullptr, wd::Divisor(width * words),
                              wd::bitCast<Word>(fill), values.template as<Word>().data, problem});
}
