#pragma once

#include <napi.h>

#include <memory>
#include <mutex>
#include <optional>

#include "support/failure.h"

namespace warpdock {

// Tells JavaScript, from any thread, that a wait has ended. Threads share it and may outlive Node's side.
class Notifier {
 public:
  // `callback(ticket)` on success, and `callback(ticket, reason, detail, device)` on failure.
  static std::shared_ptr<Notifier> create(Napi::Function callback);

  void notify(double ticket, std::optional<Failure> failure);
  void keepProcessAlive(napi_env env, bool keep);

 private:
  std::mutex mutex_;
  napi_threadsafe_function function_ = nullptr;  // Null once the environment is going away.
};

}  // namespace warpdock
