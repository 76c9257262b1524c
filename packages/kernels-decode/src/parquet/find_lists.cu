#include <kernels/findLists.hpp>

#include "../compact.hpp"
#include "page.hpp"

namespace {

struct FindStarts {
  DEVICE_FUNCTION Tally weigh(int64_t index) const { return {(entries[index] & kStartsRow) != 0, 0}; }
  DEVICE_FUNCTION void place(int64_t index, Tally before) const {
    if (before.count < static_cast<uint64_t>(room)) spans[before.count].from = index;
  }
  DEVICE_FUNCTION void finish(Tally total) const { *count = total.count; }

  const uint8_t* entries;
  int64_t size;
  Span* spans;
  int64_t room;
  int64_t* count;
};

struct MeasureRows : FindStarts {
  DEVICE_FUNCTION void operator()(int64_t row) const {
    if (row >= *count) {
      spans[row] = {static_cast<uint32_t>(size), Span::kNull};
      return;
    }
    const uint32_t from = spans[row].from;
    const uint32_t end = row + 1 < std::min(*count, room) ? spans[row + 1].from : size;
    spans[row].length = entries[from] & kIsItem ? end - from : entries[from] & kHasList ? 0 : Span::kNull;
  }
};

void findLists(wd::Workspace& work, const FindListsKernel<uint8_t>& call) {
  const FindStarts step{call.entries.data, call.entries.size, reinterpret_cast<Span*>(call.spans.data),
                        call.spans.extent(0), call.count.data};
  compact(work, step.size, step);
  wd::forEach(work, step.room, MeasureRows{step});
}

}  // namespace

WD_DEFINE_WORK(FindLists, findLists(work, *this))
