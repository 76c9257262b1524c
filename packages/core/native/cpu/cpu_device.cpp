#include "cpu/cpu_device.h"

#include <sys/mman.h>

#include <cstdlib>

#include "cpu/cpu_module.h"
#include "cpu/cpu_stream.h"
#include "support/host_copy.h"
#include "support/parallel.h"

namespace warpdock {
namespace {

constexpr size_t kAlignment = 256;
// From this size memory is mapped directly, so that freeing it really gives it back.
constexpr size_t kMappedBytes = size_t{1} << 20;

void* allocateMemory(size_t bytes) {
  if (bytes < kMappedBytes) {
    void* address = nullptr;
    return posix_memalign(&address, kAlignment, bytes) == 0 ? address : nullptr;
  }
  void* address = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (address == MAP_FAILED) return nullptr;
  preferHugePages(address, bytes);
  return address;
}

void freeMemory(void* address, size_t bytes) {
  if (bytes < kMappedBytes) {
    std::free(address);
  } else {
    munmap(address, bytes);
  }
}

class CpuPool final : public Pool {
 public:
  void* allocate(Stream&, size_t bytes) override { return allocateMemory(bytes); }
  void free(Stream& stream, void* address, size_t bytes) override {
    static_cast<CpuStream&>(stream).runOrEnqueue(bytes, [=] { freeMemory(address, bytes); });
  }
  void trim() override {}
};

class CpuGraph final : public Graph {
 public:
  explicit CpuGraph(std::vector<Launch> launches)
      : launches_(std::make_shared<const std::vector<Launch>>(std::move(launches))) {}

  void launch(Stream& stream) override {
    static_cast<CpuStream&>(stream).enqueue([launches = launches_] {
      for (const Launch& launch : *launches) launch.run(nullptr);
    });
  }

 private:
  std::shared_ptr<const std::vector<Launch>> launches_;
};

class CpuDevice final : public Device {
 public:
  CpuDevice() : Device({sizeof(wd_device), WD_BACKEND_CPU, 0, 0, usableCores(), 1, 0}) {}

  std::unique_ptr<Stream> createStream() override { return std::make_unique<CpuStream>(*this); }
  std::unique_ptr<Event> createEvent(EventUse use) override { return std::make_unique<CpuEvent>(*this, use); }
  std::unique_ptr<Pool> createPool() override { return std::make_unique<CpuPool>(); }
  std::unique_ptr<Graph> createGraph(std::vector<Launch> launches) override {
    return std::make_unique<CpuGraph>(std::move(launches));
  }
  std::shared_ptr<Module> createModule(std::string image, const wd_library* interpreter, bool) override {
    if (!interpreter) refuse("a module for the CPU with no interpreter");
    return std::make_shared<CpuModule>(std::move(image), *interpreter);
  }
  void* allocateHost(size_t bytes) override { return allocateMemory(bytes); }
  void freeHost(void* address, size_t bytes) noexcept override { freeMemory(address, bytes); }
};

}  // namespace

Device& cpuDevice() {
  static Device& device = *new CpuDevice;
  return device;
}

}  // namespace warpdock
