#include "support/parallel.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cinttypes>
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <thread>
#include <vector>

namespace warpdock {
namespace {

// The pieces of one transfer follow each other faster than a sleeping thread wakes.
constexpr auto kSpinTime = std::chrono::microseconds(300);

struct Job {
  const int64_t count;
  const wd_task task;
  void* const state;
  const int helperLimit;
  std::atomic<int64_t> next{0};
  std::atomic<int> helpers{0};

  void drain() {
    for (int64_t index = next++; index < count; index = next++) task(state, index);
  }
};

class ThreadPool {
 public:
  void run(Job& job) {
    post(job);
    job.drain();
    {
      const std::lock_guard lock(mutex_);
      jobs_.erase(std::find(jobs_.begin(), jobs_.end(), &job));
    }
    while (job.helpers > 0) std::this_thread::yield();
  }

 private:
  void post(Job& job) {
    {
      const std::lock_guard lock(mutex_);
      for (; threads_ < job.helperLimit; ++threads_) std::thread([this] { work(); }).detach();
      jobs_.push_back(&job);
      ++posts_;
    }
    posted_.notify_all();
  }

  Job* join() {
    // Threads that see a post together would put each other to sleep in a blocking lock.
    while (!mutex_.try_lock()) std::this_thread::yield();
    const std::lock_guard lock(mutex_, std::adopt_lock);
    for (Job* job : jobs_) {
      if (job->next >= job->count || job->helpers >= job->helperLimit) continue;
      ++job->helpers;
      return job;
    }
    return nullptr;
  }

  void awaitPostAfter(uint64_t seen) {
    const auto deadline = std::chrono::steady_clock::now() + kSpinTime;
    while (posts_ == seen) {
      if (std::chrono::steady_clock::now() < deadline) {
        std::this_thread::yield();
        continue;
      }
      std::unique_lock lock(mutex_);
      posted_.wait(lock, [&] { return posts_ != seen; });
    }
  }

  void work() {
    for (;;) {
      const uint64_t seen = posts_;
      while (Job* job = join()) {
        job->drain();
        --job->helpers;
      }
      awaitPostAfter(seen);
    }
  }

  std::mutex mutex_;
  std::condition_variable posted_;
  std::vector<Job*> jobs_;
  std::atomic<uint64_t> posts_{0};
  int threads_ = 0;
};

int countCores() {
  cpu_set_t set;
  int64_t cores = sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : 1;
  // A release links libstdc++ in, and its streams would be most of the addon's size.
  if (std::FILE* file = std::fopen("/sys/fs/cgroup/cpu.max", "re")) {
    int64_t quota = 0;
    int64_t period = 0;
    if (std::fscanf(file, "%" SCNd64 " %" SCNd64, &quota, &period) == 2 && period > 0) {
      cores = std::min(cores, (quota + period - 1) / period);
    }
    std::fclose(file);
  }
  return static_cast<int>(std::max<int64_t>(cores, 1));
}

}  // namespace

int usableCores() {
  static const int cores = countCores();
  return cores;
}

void parallelFor(int64_t count, int threads, wd_task task, void* state) {
  // Never destroyed: its threads outlive static destructors.
  static ThreadPool& pool = *new ThreadPool;
  Job job{count, task, state, static_cast<int>(std::min<int64_t>({count, threads, usableCores()})) - 1};
  if (job.helperLimit > 0) {
    pool.run(job);
  } else {
    job.drain();
  }
}

}  // namespace warpdock
