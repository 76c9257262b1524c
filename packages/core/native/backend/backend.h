// What the CUDA and CPU backends both provide. Code above this interface doesn't ask which one it has.
#pragma once

#include <warpdock/abi.h>

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "kernel/launch.h"

namespace warpdock {

class Device;

enum class EventUse { Ordering, Timing };

class Event {
 public:
  virtual ~Event() = default;
  virtual bool isReached() = 0;
  // May spin, for the sake of latency.
  virtual void wait() = 0;
  // For background threads: uses little CPU, and needs no bound device.
  virtual void sleepUntilReached() = 0;
  virtual double millisecondsSince(Event& start) = 0;
};

class Stream {
 public:
  virtual ~Stream() = default;
  // Either side is this device's memory, or host memory from `allocateHost`.
  virtual void copy(void* to, const void* from, size_t bytes) = 0;
  // From another device of the same backend.
  virtual void copyFromPeer(void* to, Device& peer, const void* from, size_t bytes) = 0;
  virtual void launch(const Launch& launch) = 0;
  virtual void record(Event& event) = 0;
  virtual void follow(Event& event) = 0;
  virtual bool isIdle() = 0;
  virtual void synchronize() = 0;
};

class Graph {
 public:
  virtual ~Graph() = default;
  virtual void launch(Stream& stream) = 0;
};

// Code that is loaded at run time. Any thread may use it.
class Module {
 public:
  virtual ~Module() = default;
  // Compiles the code, unless that has been done.
  virtual void load() = 0;
  virtual std::shared_ptr<const ModuleKernel> find(const std::string& name) = 0;
};

// Allocation and release take effect in the order of the given stream.
class Pool {
 public:
  virtual ~Pool() = default;
  // Null when the device has no room.
  virtual void* allocate(Stream& stream, size_t bytes) = 0;
  virtual void free(Stream& stream, void* address, size_t bytes) = 0;
  virtual void trim() = 0;
  // Lets another device of the same backend reach this memory directly, if the two are connected.
  virtual void openTo(Device&) {}
};

// One per device and process, never destroyed. Everything made by it is used while it is `Bound`.
class Device {
 public:
  virtual ~Device() = default;

  virtual std::unique_ptr<Stream> createStream() = 0;
  virtual std::unique_ptr<Event> createEvent(EventUse use) = 0;
  virtual std::unique_ptr<Pool> createPool() = 0;
  virtual std::unique_ptr<Graph> createGraph(std::vector<Launch> launches) = 0;
  // A card takes what its driver does. The CPU takes a program for the kernels of `interpreter`.
  virtual std::shared_ptr<Module> createModule(std::string image, const wd_library* interpreter,
                                               bool startsEarly) = 0;
  // Memory that streams copy to and from without the host's help. Null when there is no room.
  virtual void* allocateHost(size_t bytes) = 0;
  virtual void freeHost(void* address, size_t bytes) noexcept = 0;
  // Whether `freeHost` would now have to wait for queued work.
  virtual bool wouldFreeingWait() noexcept { return false; }

  const wd_device& properties() const { return properties_; }
  // Keeps the first cause.
  void lose(const std::string& cause);
  bool isLost() const { return lost_; }
  void throwIfLost() const;

 protected:
  explicit Device(const wd_device& properties) : properties_(properties) {}

 private:
  friend class Bound;
  // `bind` returns what `unbind` must put back.
  virtual void* bind() { return nullptr; }
  virtual void unbind(void*) noexcept {}

  const wd_device properties_;
  std::once_flag firstLoss_;
  std::atomic<bool> lost_{false};
  std::string cause_;
};

// Makes a device current on this thread for a scope. Throws if the device is lost.
class Bound {
 public:
  explicit Bound(Device& device) : device_(device) {
    device.throwIfLost();
    foreign_ = device.bind();
  }
  ~Bound() {
    if (foreign_) device_.unbind(foreign_);
  }
  Bound(const Bound&) = delete;
  Bound& operator=(const Bound&) = delete;

 private:
  Device& device_;
  void* foreign_ = nullptr;
};

}  // namespace warpdock
