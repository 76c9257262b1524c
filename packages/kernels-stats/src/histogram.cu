#include <kernels/histogram.hpp>
#include <warpdock/map.hpp>
#include <warpdock/visit.hpp>

#include "bins.hpp"
#include "found_range.hpp"
#include "integer_bins.hpp"
#include "listed_bins.hpp"

#if WD_CUDA
constexpr int kThreads = 512;
constexpr int kSharedCounters = 8192;

// Each lane has its own copy of the counters where they fit, so that a crowded bin causes no conflicts.
// With no copies, counting goes straight to the output.
template <typename T, typename Passed, bool kHasCopies>
__global__ void __launch_bounds__(kThreads) countInBins(unsigned long long* counts, const T* x, int64_t size,
                                                        const __grid_constant__ Passed passed, int copies) {
  wd::awaitEarlierWork();
  const auto& bins = layoutOf(passed);
  extern __shared__ unsigned counters[];
  __shared__ typename std::remove_pointer_t<Passed>::Table edges;
  bins.fill(edges, threadIdx.x, kThreads);
  for (int i = threadIdx.x; i < bins.count * copies; i += kThreads) counters[i] = 0;
  __syncthreads();
  const int copy = threadIdx.x & (copies - 1);
  const auto count = [&](T value, int64_t) {
    const int bin = bins.of(wd::widen(value), edges);
    if (bin < 0) return;
    if constexpr (kHasCopies) {
      atomicAdd(&counters[bin * copies + copy], 1u);
    } else {
      atomicAdd(&counts[bin], 1ull);
    }
  };
  // Counts don't depend on who takes what, so the loop can start where packs are aligned.
  const int64_t head = std::min<int64_t>(size, -reinterpret_cast<uintptr_t>(x) % 16 / sizeof(T));
  if (blockIdx.x == 0 && threadIdx.x < head) count(x[threadIdx.x], threadIdx.x);
  wd::visitAll(x + head, size - head, count);
  __syncthreads();
  for (int bin = threadIdx.x; bin < bins.count && kHasCopies; bin += kThreads) {
    unsigned long long total = 0;
    for (int i = 0; i < copies; ++i) total += counters[bin * copies + ((i + bin) & (copies - 1))];
    if (total > 0) atomicAdd(&counts[bin], total);
  }
}
#endif

template <typename T, typename Passed>
void countAll(const wd::Workspace& work, const wd::Output<int64_t>& counts, const wd::Input<T>& x,
              const Passed& passed) {
  if (work.isPlanning()) return;
  const wd::Call& call = work.call();
  wd::map(call, wd::Identity{}, counts, int64_t{0});
#if WD_CUDA
  int copies = 32;
  while (copies * counts.size > kSharedCounters) copies /= 2;
  // With more bins, one copy is still quicker than none, if it fits and there is enough to count.
  const int64_t room =
      call.device().shared_memory_per_block - sizeof(typename std::remove_pointer_t<Passed>::Table) - 16;
  if (copies == 0 && 4 * counts.size <= room && x.size >= 256 * counts.size) copies = 1;
  const size_t sharedBytes = copies * counts.size * sizeof(unsigned);
  // Few blocks, since each must clear and merge its counters; but enough that no 32-bit counter overflows.
  const int64_t ofProcessor = std::min<int64_t>(call.device().threads_per_processor / kThreads,
                                                room / std::max<size_t>(sharedBytes, 1));
  const int64_t blocks = std::max(std::min(call.device().processor_count * ofProcessor,
                                           wd::divideUp(x.size, (copies > 0 ? 64 : 16) * kThreads)),
                                  wd::divideUp(x.size, INT32_MAX));
  wd::launchEarly(call, {blocks, kThreads, sharedBytes},
                  copies > 0 ? countInBins<T, Passed, true> : countInBins<T, Passed, false>,
                  reinterpret_cast<unsigned long long*>(counts.data), x.data, x.size, passed, copies);
#else
  constexpr int kLocalBins = 4096;
  const auto& layout = layoutOf(passed);
  typename std::remove_pointer_t<Passed>::Table edges;
  layout.fill(edges, 0, 1);
  call.parallelFor(x.size, 1 << 18, [&](int64_t begin, int64_t end) {
    int32_t local[kLocalBins] = {};
    wd::vectorised([&] {
      for (int64_t i = begin; i < end; ++i) {
        const int bin = layout.of(wd::widen(x.data[i]), edges);
        if (bin >= kLocalBins) {
          __atomic_fetch_add(&counts.data[bin], 1, __ATOMIC_RELAXED);
        } else if (bin >= 0) {
          ++local[bin];
        }
      }
    });
    for (int bin = 0; bin < std::min(layout.count, kLocalBins); ++bin)
      __atomic_fetch_add(&counts.data[bin], local[bin], __ATOMIC_RELAXED);
  });
#endif
}

template <typename T>
void histogram(wd::Workspace& work, const HistogramKernel<T>& kernel) {
  const auto count = [&](const auto& bins, [[maybe_unused]] bool maySearch) {
    if constexpr (sizeof(T) <= 2) {
      if (maySearch && kernel.x.size > ListedBins<T>::kValues / 2)
        return countAll(work, kernel.counts, kernel.x, listBins<T>(work, bins, kernel.bins));
    }
    countAll(work, kernel.counts, kernel.x, bins);
  };
  const auto& [x, bins, min, max, counts] = kernel;
  // What the range will be isn't known here, but with few bins their edges are seldom close.
  if (!min || !max) return count(findBins(work, x, bins, {min.value_or(NAN), max.value_or(NAN)}), bins > 64);
  const Edges<T> edges(bins, *min, *max);
  if constexpr (std::is_integral_v<T> && sizeof(T) >= 4) {
    if (const auto layout = IntegerBins<T>::from(edges)) return countAll(work, counts, x, *layout);
  }
  const Bins<T> layout(edges);
  count(layout, !layout.isTabled());
}

WD_DEFINE_WORK(Histogram, histogram(work, *this))
