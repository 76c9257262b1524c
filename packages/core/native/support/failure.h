#pragma once

#include <stdexcept>
#include <string>

namespace warpdock {

// TypeScript words the message around `detail`; src/native/failures.ts lists the same reasons.
enum class Reason { Driver, Lost, OutOfMemory, Load, NoCode, Kernel, Misuse, Compile, File };

class Failure : public std::runtime_error {
 public:
  Failure(Reason reason, const std::string& detail, int device = -1)
      : std::runtime_error(detail), reason(reason), device(device) {}

  Reason reason;
  int device;  // The card's index, or -1 for the CPU.
};

// For what only a bug in the TypeScript side can cause. Out of line, so that the checks stay small.
[[noreturn, gnu::cold, gnu::noinline]] inline void refuse(const char* what) {
  throw Failure(Reason::Misuse, what);
}

}  // namespace warpdock
