#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

namespace warpdock {

// Runs tasks in order on a thread that exists only while there is work. The thread is detached and
// shares the state, because joining a blocked one would hang worker.terminate().
class SerialQueue {
 public:
  // `push` blocks while `capacity` tasks are waiting.
  explicit SerialQueue(size_t capacity = SIZE_MAX);

  // A task must not throw.
  void push(std::function<void()> task);
  bool isIdle() const;

 private:
  struct State;
  static void work(const std::shared_ptr<State>& state);

  std::shared_ptr<State> state_;
};

}  // namespace warpdock
