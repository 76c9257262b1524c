#include "support/shutdown.h"

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <thread>

namespace warpdock {
namespace {

constexpr auto kPatience = std::chrono::milliseconds(500);

std::atomic<bool> exiting{false};
std::atomic<int> guards{0};

void stopBackgroundWork() {
  if (exiting.exchange(true)) return;
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  while (guards > 0 && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
}

}  // namespace

void watchForExit() { std::atexit(stopBackgroundWork); }

bool isExiting() { return exiting; }

ExitGuard::ExitGuard() { ++guards; }

ExitGuard::~ExitGuard() { --guards; }

}  // namespace warpdock
