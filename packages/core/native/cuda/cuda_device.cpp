#include "cuda/cuda_device.h"

#include <algorithm>
#include <map>

#include "backend/clean_up.h"
#include "cuda/cuda_event.h"
#include "cuda/cuda_graph.h"
#include "cuda/cuda_module.h"
#include "cuda/cuda_pool.h"
#include "cuda/cuda_stream.h"
#include "cuda/plain_pool.h"
#include "support/failure.h"

namespace warpdock {
namespace {

// After these the driver refuses all further work in the context.
bool isFault(cu::Result result) {
  switch (result) {
    case cu::kEccUncorrectable:
    case cu::kNvlinkUncorrectable:
    case cu::kContained:
    case cu::kIllegalAddress:
    case cu::kLaunchTimeout:
    case cu::kContextDestroyed:
    case cu::kAssert:
    case cu::kTensorMemoryLeak:
    case cu::kMpsClientTerminated:
    case cu::kExternalDevice:
    case cu::kUnknown: return true;
    default: return result >= cu::kHardwareStackError && result <= cu::kLaunchFailed;
  }
}

}  // namespace

CudaDevice& CudaDevice::open(int index) {
  static auto& mutex = *new std::mutex;
  static auto& opened = *new std::map<int, CudaDevice*>;
  const std::lock_guard lock(mutex);
  CudaDevice*& device = opened[index];
  if (!device) {
    const Driver& api = driver();
    const Card card = describeCard(index);
    cu::Context context = nullptr;
    unsigned long long id = 0;
    api.check(api.cuDevicePrimaryCtxRetain(&context, card.handle), "cuDevicePrimaryCtxRetain");
    api.check(api.cuCtxGetId(context, &id), "cuCtxGetId");
    watchForExit();
    device = new CudaDevice(card, context, id);
  }
  return *device;
}

CudaDevice::CudaDevice(const Card& card, cu::Context context, unsigned long long contextId)
    : Device(card.properties),
      api(driver()),
      handle(card.handle),
      context(context),
      contextId_(contextId),
      hasMemoryPools_(card.hasMemoryPools) {}

void* CudaDevice::bind() {
  // A reset keeps the context's address but changes its id, and leaves our handles undefined.
  unsigned long long id = 0;
  const cu::Result result = api.cuCtxGetId(context, &id);
  if (result != cu::kSuccess || id != contextId_) {
    const bool faulted = isFault(result) && result != cu::kContextDestroyed;
    lose(faulted ? api.describe(result, "cuCtxGetId")
                 : "other code in this process reset or destroyed the card's primary context");
    throwIfLost();
  }
  cu::Context current = nullptr;
  WARPDOCK_CALL(*this, cuCtxGetCurrent, &current);
  if (current == context) return nullptr;
  WARPDOCK_CALL(*this, cuCtxSetCurrent, context);
  return current;
}

void CudaDevice::unbind(void* foreign) noexcept { api.cuCtxSetCurrent(static_cast<cu::Context>(foreign)); }

void CudaDevice::fail(cu::Result result, const char* call) {
  if (isFault(result)) lose(api.describe(result, call));
  throwIfLost();
  api.check(result, call);
}

bool CudaDevice::checkReady(cu::Result result, const char* call) {
  if (result == cu::kNotReady) return false;
  check(result, call);
  return true;
}

bool CudaDevice::openTo(CudaDevice& peer) {
  int isConnected = 0;
  if (api.cuDeviceCanAccessPeer(&isConnected, peer.handle, handle) != cu::kSuccess || !isConnected)
    return false;
  const Bound bound(peer);
  // It fails if it is enabled already, or if the card has too many peers. Copies work all the same.
  api.cuCtxEnablePeerAccess(context, 0);
  return true;
}

std::unique_ptr<Stream> CudaDevice::createStream() {
  auto stream = std::make_unique<CudaStream>(*this);
  const std::lock_guard lock(streamsMutex_);
  streams_.insert(stream.get());
  return stream;
}

void CudaDevice::forget(Stream& stream) {
  const std::lock_guard lock(streamsMutex_);
  streams_.erase(&stream);
}

bool CudaDevice::wouldFreeingWait() noexcept {
  bool isBusy = false;
  cleanUp(*this, [&] {
    const std::lock_guard lock(streamsMutex_);
    isBusy = std::any_of(streams_.begin(), streams_.end(), [](Stream* stream) { return !stream->isIdle(); });
  });
  return isBusy;
}

std::unique_ptr<Event> CudaDevice::createEvent(EventUse use) {
  return std::make_unique<CudaEvent>(*this, use);
}

std::unique_ptr<Pool> CudaDevice::createPool() {
  if (hasMemoryPools_) return std::make_unique<CudaPool>(*this);
  return std::make_unique<PlainPool>(*this);
}

std::unique_ptr<Graph> CudaDevice::createGraph(std::vector<Launch> launches) {
  return std::make_unique<CudaGraph>(*this, launches);
}

std::shared_ptr<Module> CudaDevice::createModule(std::string image, const wd_library*, bool startsEarly) {
  // Earlier cards can't start a kernel early.
  return std::make_shared<CudaModule>(*this, std::move(image),
                                      startsEarly && properties().compute_capability >= 90);
}

void* CudaDevice::allocateHost(size_t bytes) {
  void* address = nullptr;
  const cu::Result result = api.cuMemHostAlloc(&address, bytes, cu::kHostPortable);
  if (result == cu::kOutOfMemory) return nullptr;
  check(result, "cuMemHostAlloc");
  return address;
}

void CudaDevice::freeHost(void* address, size_t) noexcept {
  cleanUp(*this, [&] { api.cuMemFreeHost(address); });
}

}  // namespace warpdock
