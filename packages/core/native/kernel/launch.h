#pragma once

#include <warpdock/abi.h>

#include <cstddef>
#include <string>
#include <vector>

namespace warpdock {

// One call of a kernel. It owns its description, so a copy can wait in a queue or a graph.
struct Launch {
  static constexpr size_t kMaxArguments = 32;

  const wd_kernel* kernel = nullptr;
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
