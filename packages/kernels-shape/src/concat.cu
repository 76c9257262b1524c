// The result is seen as rows, and each part gives a run of every row. One pass writes them in order, so
// narrow parts don't each rewrite the same lines of memory.
#include <kernels/concat.hpp>
#include <warpdock/axes.hpp>
#include <warpdock/divisor.hpp>
#include <warpdock/launch.hpp>
#include <warpdock/pack.hpp>

template <typename Word, int kMost>
struct Parts {
  WD_FUNCTION int64_t beginOf(int part) const { return part > 0 ? ends[part - 1] : 0; }

  const Word* data[kMost];
  int64_t ends[kMost];  // Within a row. No part is empty.
  int count = 0;
  int64_t rows;
  wd::Divisor width;
};

// A place in the result, and the run of a part that it lies in.
template <typename Word, int kMost>
struct Cursor {
  WD_FUNCTION Cursor(const Parts<Word, kMost>& parts, int64_t index) : row(parts.width.quotientOf(index)) {
    const int64_t column = index - row * parts.width.value;
    for (int last = parts.count - 1; part < last;) {
      const int middle = (part + last) / 2;
      if (parts.ends[middle] > column) {
        last = middle;
      } else {
        part = middle + 1;
      }
    }
    length = parts.ends[part] - parts.beginOf(part);
    left = parts.ends[part] - column;
  }

  // In the part's own array.
  WD_FUNCTION int64_t position() const { return (row + 1) * length - left; }

  // `count` is at most `left`.
  WD_FUNCTION void advance(const Parts<Word, kMost>& parts, int64_t count) {
    if ((left -= count) > 0) return;
    if (++part == parts.count) part = 0, ++row;
    left = length = parts.ends[part] - parts.beginOf(part);
  }

  int64_t row, length, left;
  int part = 0;
};

#if WD_CUDA
constexpr int kThreads = 256;

// A thread writes one aligned pack. The first begins `lead` elements before the result.
template <typename Word, int kMost>
__global__ void __launch_bounds__(kThreads)
    joinParts(Word* out, const __grid_constant__ Parts<Word, kMost> parts, int lead) {
  wd::awaitEarlierWork();
  constexpr int N = 16 / sizeof(Word);
  const int64_t first = (int64_t{blockIdx.x} * kThreads + threadIdx.x) * N - lead,
                size = parts.rows * parts.width.value;
  if (first >= size) return;
  Cursor<Word, kMost> cursor(parts, std::max<int64_t>(first, 0));
  if (first < 0 || first + N > size) {
    for (int64_t at = std::max<int64_t>(first, 0); at < std::min(size, first + N);
         ++at, cursor.advance(parts, 1))
      out[at] = parts.data[cursor.part][cursor.position()];
    return;
  }
  wd::Pack<Word, N> pack;
  if (cursor.left >= N) {
    pack = wd::loadPack<N>(parts.data[cursor.part], parts.rows * cursor.length, cursor.position());
  } else {
#pragma unroll
    for (Word& element : pack.elements) {
      element = parts.data[cursor.part][cursor.position()];
      cursor.advance(parts, 1);
    }
  }
  pack.store(out + first);
}
#endif

template <typename Word, int kMost>
void join(const wd::Call& call, const wd::Output<Word>& out, const Parts<Word, kMost>& parts) {
#if WD_CUDA
  const int lead = reinterpret_cast<uintptr_t>(out.data) % 16 / sizeof(Word);
  const wd::Grid grid{wd::divideUp((lead + out.size) * sizeof(Word), 16 * kThreads), kThreads};
  wd::launchEarly(call, grid, joinParts<Word, kMost>, out.data, parts, lead);
#else
  call.parallelFor(out.size, 1 << 17, [&](int64_t begin, int64_t end) {
    Cursor<Word, kMost> cursor(parts, begin);
    for (int64_t at = begin, count; at < end; at += count, cursor.advance(parts, count)) {
      count = std::min(cursor.left, end - at);
      std::copy_n(parts.data[cursor.part] + cursor.position(), count, out.data + at);
    }
  });
#endif
}

template <int kMost, typename T>
void joinUpTo(const wd::Call& call, const ConcatKernel<T>& kernel) {
  const auto& [parts, axis, out] = kernel;
  using Word = wd::BitsOf<T>;
  Parts<Word, kMost> table;
  table.rows = wd::Axes(out, axis).outer;
  table.width = wd::Divisor(out.size / table.rows);
  for (const wd::Input<T>& part : parts) {
    if (part.size == 0) continue;
    table.data[table.count] = part.template as<const Word>().data;
    table.ends[table.count] = table.beginOf(table.count) + part.size / table.rows;
    ++table.count;
  }
  join(call, out.template as<Word>(), table);
}

template <typename T>
void ConcatKernel<T>::run(const wd::Call& call) const {
  // A launch copies the whole table of parts, which takes microseconds for the longest.
  parts.size() <= 16 ? joinUpTo<16>(call, *this) : joinUpTo<250>(call, *this);
}
