// Scans a few long columns in one pass. A block holds a tile of up to 32 columns in shared memory, and each
// thread takes a run of rows in one of them. Tiles learn what lies above them as in look_back.cuh, but for
// each column, and in groups of as many tiles as a column has threads.
#pragma once

#include <warpdock/clear.hpp>
#include <warpdock/cuda/scan.cuh>
#include <warpdock/cuda/slab.cuh>

namespace wd::detail {

constexpr int kStripThreads = 256;

template <typename Out, typename T>
struct ColumnTile {
  union Slot {
    uint32_t bank;
    BitsOf<T> in;
    BitsOf<Out> out;
  };
  // One more than fills the banks of shared memory, so that neighbouring threads use neighbouring banks.
  static constexpr int kRun = 128 / sizeof(Slot) + 1;
};

struct StripLayout {
  StripLayout(Axes axes, int run)
      : axes(axes),
        strips(divideUp(axes.inner, kWarp)),
        width(divideUp(axes.inner, strips.value)),
        depth(kStripThreads / width.value),
        down(divideUp(axes.length, depth.value * run)) {
    for (int64_t count = down.value; count > 1; count = divideUp(count, depth.value)) mailboxes += count;
  }

  Axes axes;
  Divisor strips, width, depth, down;  // A tile has width × depth threads, and a strip has `down` tiles.
  int64_t mailboxes = 0;               // Of each column.
};

// For the whole block. Afterwards each of the first `count` states is the merge of its thread's state with
// those above it.
template <typename Reducer, typename State>
__device__ void scanDown(const Reducer& reducer, State* states, State state, int width, int count) {
  __syncthreads();
  states[threadIdx.x] = state;
#pragma unroll 1
  for (int step = width; step < count; step *= 4) {
    __syncthreads();
#pragma unroll
    for (int i = 1; i < 4; ++i) {
      if (threadIdx.x >= i * step && threadIdx.x < count)
        state = reducer.merge(states[threadIdx.x - i * step], state);
    }
    __syncthreads();
    states[threadIdx.x] = state;
  }
  __syncthreads();
}

template <typename Reducer, typename Out, typename T>
__global__ void __launch_bounds__(kStripThreads, kScanBlocks)
    scanColumnTiles(Reducer reducer, Out* out, const T* x, uint32_t* tickets,
                    Mailbox<typename Reducer::State>* mailboxes, const __grid_constant__ StripLayout layout) {
  awaitEarlierWork();
  using State = typename Reducer::State;
  constexpr int kRun = ColumnTile<Out, T>::kRun;
  __shared__ typename ColumnTile<Out, T>::Slot slots[kStripThreads * kRun];
  __shared__ State states[kStripThreads];
  const int width = layout.width.value, depth = layout.depth.value, threads = width * depth;
  const int member = layout.width.quotientOfSmall(threadIdx.x), lane = threadIdx.x - member * width;
  const auto [band, strip] = layout.strips.divide(tickets ? takeTicket(tickets) : blockIdx.x);
  const auto [outer, tile] = layout.down.divide(band);
  const int64_t inner = layout.axes.inner, column = strip * width + lane, top = tile * depth * kRun;
  const bool hasColumn = member < depth && column < inner;
  const int rows = hasColumn ? std::min<int64_t>(depth * kRun, layout.axes.length - top) : 0;
  const int64_t first = (outer * layout.axes.length + top + member) * inner + column, stride = depth * inner;

  const T* from = x + first;
  if constexpr (sizeof(T) >= 4) {
#pragma unroll 11
    for (int i = 0; i < kRun; ++i, from += stride) {
      if (member + i * depth < rows) copyToShared(&slots[threadIdx.x + i * threads].in, from, true);
    }
  } else {
#pragma unroll
    for (int i = 0; i < kRun; ++i, from += stride) {
      const auto bits = member + i * depth < rows ? bitCast<BitsOf<T>>(*from) : 0;
      if (hasColumn) slots[threadIdx.x + i * threads].in = bits;
    }
  }
  endGroupOfCopies();
  awaitCopies(0);

  auto* const run = slots + member * kRun * width + lane;
  const int count = min(rows - member * kRun, kRun);
  const int64_t firstRow = top + member * kRun;
  State state = reducer.start();
#pragma unroll 4
  for (int i = 0; i < count; ++i) reducer.add(state, widen(bitCast<T>(run[i * width].in)), firstRow + i);
  scanDown(reducer, states, state, width, threads);
  state = member > 0 ? states[threadIdx.x - width] : reducer.start();

  // A level has a mailbox for each group of the level below. The tile that ends a group posts its total.
  State total = states[threads - width + lane];
  bool posts = hasColumn && member == 0;
  Mailbox<State>* level = mailboxes + outer * layout.mailboxes * inner + column;
#pragma unroll 1
  for (uint32_t position = tile, boxes = layout.down.value; boxes > 1;) {
    const uint32_t group = layout.depth.quotientOfSmall(position), digit = position - group * depth;
    if (posts) level[position * inner].post(total);
    if (digit > 0) {
      const bool awaits = hasColumn && member < digit;
      scanDown(reducer, states, awaits ? level[(position - digit + member) * inner].await() : reducer.start(),
               width, digit * width);
      const State above = states[(digit - 1) * width + lane];
      state = reducer.merge(above, state);
      total = reducer.merge(above, total);
    }
    posts = posts && digit == depth - 1;
    level += boxes * inner;
    boxes = layout.depth.quotientOfSmall(boxes + depth - 1);
    position = group;
  }

#pragma unroll 4
  for (int i = 0; i < count; ++i) {
    reducer.add(state, widen(bitCast<T>(run[i * width].in)), firstRow + i);
    run[i * width].out = bitCast<BitsOf<Out>>(narrow<Out>(reducer.finish(state, firstRow + i + 1)));
  }
  __syncthreads();
#pragma unroll
  for (int i = 0; i < kRun; ++i) {
    if (member + i * depth < rows)
      out[first + i * stride] = bitCast<Out>(slots[threadIdx.x + i * threads].out);
  }
}

// A larger state wouldn't fit in shared memory beside the tile.
template <typename State>
constexpr bool kFitsColumnTiles = sizeof(State) <= 48;

template <typename Reducer, typename Out, typename T>
void scanColumns(Workspace& work, Reducer reducer, Out* out, const T* x, Axes axes) {
  using Box = Mailbox<typename Reducer::State>;
  const StripLayout layout(axes, ColumnTile<Out, T>::kRun);
  const int64_t boxes = axes.outer * layout.mailboxes * axes.inner;
  uint32_t* tickets = nullptr;
  Box* mailboxes = nullptr;
  if (boxes > 0) {
    mailboxes = work.take<Box>(boxes + 1);
    tickets = reinterpret_cast<uint32_t*>(mailboxes + boxes);
    clear(work, reinterpret_cast<uint64_t*>(mailboxes), (boxes + 1) * Box::kWords);
  }
  work.launchEarly({axes.outer * layout.down.value * layout.strips.value, kStripThreads},
                   scanColumnTiles<Reducer, Out, T>, reducer, out, x, tickets, mailboxes, layout);
}

}  // namespace wd::detail
