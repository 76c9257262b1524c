#include "support/serial_queue.h"

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "support/shutdown.h"

namespace warpdock {
namespace {

constexpr auto kIdleLifetime = std::chrono::milliseconds(250);

}  // namespace

struct SerialQueue::State {
  explicit State(size_t capacity) : capacity(capacity) {}

  const size_t capacity;
  std::mutex mutex;
  std::condition_variable filled;
  std::condition_variable drained;
  std::deque<std::function<void()>> tasks;
  bool hasThread = false;
  bool isRunningTask = false;
};

SerialQueue::SerialQueue(size_t capacity) : state_(std::make_shared<State>(capacity)) {}

void SerialQueue::push(std::function<void()> task) {
  State& state = *state_;
  std::unique_lock lock(state.mutex);
  state.drained.wait(lock, [&] { return state.tasks.size() < state.capacity; });
  if (!state.hasThread) {
    std::thread([shared = state_] { work(shared); }).detach();
    state.hasThread = true;
  }
  state.tasks.push_back(std::move(task));
  lock.unlock();
  state.filled.notify_one();
}

bool SerialQueue::isIdle() const {
  const std::lock_guard lock(state_->mutex);
  return state_->tasks.empty() && !state_->isRunningTask;
}

void SerialQueue::work(const std::shared_ptr<State>& state) {
  std::unique_lock lock(state->mutex);
  while (state->filled.wait_for(lock, kIdleLifetime, [&] { return !state->tasks.empty(); })) {
    if (isExiting()) return;
    std::function<void()> task = std::move(state->tasks.front());
    state->tasks.pop_front();
    state->isRunningTask = true;
    // Waking a blocked producer for every task would cost a context switch each.
    if (state->tasks.size() == state->capacity / 2) state->drained.notify_all();
    lock.unlock();
    task();
    task = nullptr;
    lock.lock();
    state->isRunningTask = false;
  }
  state->hasThread = false;
}

}  // namespace warpdock
