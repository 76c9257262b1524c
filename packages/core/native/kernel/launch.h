#pragma once

#include <warpdock/abi.h>

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace warpdock {

struct Launch;

// A kernel of code that was loaded at run time. That code stays loaded for as long as one of its kernels
// exists.
class ModuleKernel {
 public:
  virtual ~ModuleKernel() = default;
  virtual void run(const Launch& launch, void* stream) const = 0;

  // The most that a block may have. The CPU has no blocks.
  int mostThreads = INT32_MAX, mostSharedBytes = INT32_MAX;
};

// One call of a kernel. It owns its description, so a copy can wait in a queue or a graph.
struct Launch {
  static constexpr size_t kMaxArguments = 256;

  // Only one of these two is set.
  const wd_kernel* kernel = nullptr;
  std::shared_ptr<const ModuleKernel> moduleKernel;
  uint32_t grid[3] = {}, block[3] = {}, sharedBytes = 0;  // Only for a module's kernel.
  const wd_device* device = nullptr;
  uint32_t variant = 0;
  void* scratch = nullptr;
  uint64_t scratchBytes = 0;
  std::vector<wd_argument> arguments;
  std::vector<int64_t> extents;  // The shapes of all tensor arguments, end to end.

  uint64_t plan() const;
  void run(void* stream) const;
};

}  // namespace warpdock
