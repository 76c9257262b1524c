#pragma once

#include <set>

#include "backend/backend.h"
#include "cuda/card.h"
#include "cuda/driver.h"

namespace warpdock {

// A card's primary context, which CUDA libraries share. It is retained once and never released or reset.
class CudaDevice final : public Device {
 public:
  static CudaDevice& open(int index);

  std::unique_ptr<Stream> createStream() override;
  std::unique_ptr<Event> createEvent(EventUse use) override;
  std::unique_ptr<Pool> createPool() override;
  std::unique_ptr<Graph> createGraph(std::vector<Launch> launches) override;
  std::shared_ptr<Module> createModule(std::string image, const wd_library* interpreter,
                                       bool startsEarly) override;
  void* allocateHost(size_t bytes) override;
  void freeHost(void* address, size_t bytes) noexcept override;
  bool wouldFreeingWait() noexcept override;

  // Lets `peer` reach this card's memory outside the pools. Gives whether the two are connected.
  bool openTo(CudaDevice& peer);

  // Called by a stream before it is destroyed.
  void forget(Stream& stream);

  // Throws for any failure, and loses the device if that failure is a fault.
  void check(cu::Result result, const char* call) {
    if (result != cu::kSuccess) fail(result, call);
  }
  // The same for a query, whose "not ready" is an answer.
  bool checkReady(cu::Result result, const char* call);

  const Driver& api;
  const int handle;
  const cu::Context context;

 private:
  CudaDevice(const Card& card, cu::Context context, unsigned long long contextId);
  void* bind() override;
  void unbind(void* foreign) noexcept override;
  void fail(cu::Result result, const char* call);

  const unsigned long long contextId_;
  const bool hasMemoryPools_;
  std::mutex streamsMutex_;
  std::set<Stream*> streams_;
};

#define WARPDOCK_CALL(device, function, ...) (device).check((device).api.function(__VA_ARGS__), #function)

inline cu::Address addressOf(const void* pointer) { return reinterpret_cast<cu::Address>(pointer); }

}  // namespace warpdock
