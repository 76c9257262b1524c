// The interpreter, as a kernel library of core's C ABI.
#include <warpdock/entry.hpp>

#include "reduce.hpp"

namespace {

void map(const wd::Call& call, const Arguments& arguments) {
  forEachRange(call, arguments, arguments.total, grainOf(arguments.program),
               [](Tile& tile, int64_t begin, int64_t end) {
                 for (int64_t first = begin; first < end; first += kLanes) {
                   const int count = std::min<int64_t>(kLanes, end - first);
                   tile.compute(first, count);
                   tile.store(first, count);
                 }
               });
}

void reduce(const wd::Call& call, const Arguments& arguments) { Reduction(call, arguments).run(); }

template <auto kWork>
wd_status run(const wd_call* call) {
  return wd::detail::guarded(*call, [&] { kWork(wd::Call(*call), Arguments(*call)); });
}

constexpr wd_kernel kMap = {sizeof(wd_kernel), "map", "", nullptr, run<map>};
constexpr wd_kernel kReduce = {sizeof(wd_kernel), "reduce", "", nullptr, run<reduce>};
constexpr const wd_kernel* kKernels[] = {&kMap, &kReduce};
constexpr wd_library kLibrary = {sizeof(wd_library),  WD_ABI_VERSION, WD_BACKEND_CPU, 0, "",
                                 std::size(kKernels), kKernels};

}  // namespace

const wd_library* warpdock_library(void) { return &kLibrary; }

// Linked in place of hypot and hypotf, which would need glibc 2.35. That is newer than releases promise.
extern "C" double __wrap_hypot(double a, double b) { return static_cast<double>(hypotl(a, b)); }
extern "C" float __wrap_hypotf(float a, float b) { return static_cast<float>(hypotl(a, b)); }
