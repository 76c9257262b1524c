#pragma once

#include <warpdock/abi.h>

namespace warpdock {

// The cores that this process may use, by its affinity and its cgroup's quota.
int usableCores();

// Runs task(state, i) for each i below `count`, on the caller and at most `threads - 1` pooled threads.
void parallelFor(int64_t count, int threads, wd_task task, void* state);

}  // namespace warpdock
