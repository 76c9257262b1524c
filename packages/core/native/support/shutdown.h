#pragma once

namespace warpdock {

// process.exit() runs no Node cleanup hook, so our threads learn of it from atexit. Calling this again
// after loading a library puts our handler ahead of that library's own teardown.
void watchForExit();

bool isExiting();

// Holds up the process's exit, for a bounded time, while a background thread is at work.
class ExitGuard {
 public:
  ExitGuard();
  ~ExitGuard();
  ExitGuard(const ExitGuard&) = delete;
  ExitGuard& operator=(const ExitGuard&) = delete;

  bool mayProceed() const { return !isExiting(); }
};

}  // namespace warpdock
