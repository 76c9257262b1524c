// The interpreter, as a kernel library of core's C ABI.
#include <warpdock/entry.hpp>

#include "blocks.hpp"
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

void check(const Arguments& arguments, const Packing& packing, int64_t count) {
  Races races(arguments);
  Blocks blocks(arguments, packing, &races);
  for (int64_t block = 0; block < count && !races.hasFault(); ++block) {
    races.startBlock();
    blocks.runFrom(block, 1);
  }
}

void kernel(const wd::Call& call, const Arguments& arguments) {
  // Enough to keep the cores even.
  constexpr int64_t kMostTasks = 128;
  const Packing packing(arguments.program);
  const auto [x, y, z] = gridOf(arguments);
  const int64_t count = x * y * z;
  if (arguments.program.faultsInput >= 0) return check(arguments, packing, count);
  const int64_t least = arguments.program.cost < 1 << 20 ? grainOf(arguments.program) / packing.width : 1;
  const int64_t grain = packing.blocks * std::max({int64_t{1}, least, count / packing.blocks / kMostTasks});
  // Setting up the registers can take as long as a short block, so a task leaves them for the next.
  std::vector<std::unique_ptr<Blocks>> spares;
  std::mutex mutex;
  forEachTask(call, count, grain, [&](int64_t begin, int64_t end) {
    std::unique_ptr<Blocks> blocks;
    if (const std::lock_guard lock(mutex); !spares.empty()) {
      blocks = std::move(spares.back());
      spares.pop_back();
    }
    if (!blocks) blocks = std::make_unique<Blocks>(arguments, packing);
    for (int64_t first = begin; first < end; first += packing.blocks)
      blocks->runFrom(first, std::min<int64_t>(packing.blocks, end - first));
    const std::lock_guard lock(mutex);
    spares.push_back(std::move(blocks));
  });
}

template <auto kWork>
wd_status run(const wd_call* call) {
  return wd::detail::guarded(*call, [&] { kWork(wd::Call(*call), Arguments(*call)); });
}

constexpr wd_kernel kMap = {sizeof(wd_kernel), "map", "", nullptr, run<map>};
constexpr wd_kernel kReduce = {sizeof(wd_kernel), "reduce", "", nullptr, run<reduce>};
constexpr wd_kernel kKernel = {sizeof(wd_kernel), "kernel", "", nullptr, run<kernel>};
constexpr const wd_kernel* kKernels[] = {&kMap, &kReduce, &kKernel};
constexpr wd_library kLibrary = {sizeof(wd_library),  WD_ABI_VERSION, WD_BACKEND_CPU, 0, "",
                                 std::size(kKernels), kKernels};

}  // namespace

const wd_library* warpdock_library(void) { return &kLibrary; }

// Linked in place of hypot and hypotf, which would need glibc 2.35. That is newer than releases promise.
extern "C" double __wrap_hypot(double a, double b) { return static_cast<double>(hypotl(a, b)); }
extern "C" float __wrap_hypotf(float a, float b) { return static_cast<float>(hypotl(a, b)); }
