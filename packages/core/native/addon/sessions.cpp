#include <chrono>
#include <thread>

#include "addon/binding.h"
#include "backend/clean_up.h"
#include "cpu/cpu_device.h"
#include "cuda/cuda_device.h"

namespace warpdock {
namespace {

template <typename T>
std::vector<T*> allOf(const Handles::Resources& resources) {
  std::vector<T*> found;
  for (const auto& resource : resources) {
    if (resource->kind == T::kKind) found.push_back(static_cast<T*>(resource.get()));
  }
  return found;
}

// These waits hold no ExitGuard: the work may be long, and an exit must not wait for it.
void awaitQueues(Device& device, const std::vector<Queue*>& queues) noexcept {
  for (Queue* queue : queues) {
    // The waiter may be reading a file into the session's memory.
    while (!queue->waiter.isIdle()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    std::unique_ptr<Event> end;
    cleanUp(device, [&] {
      end = device.createEvent(EventUse::Ordering);
      queue->stream->record(*end);
    });
    try {
      if (end) end->sleepUntilReached();
    } catch (const Failure&) {
      // The device is lost, so the steps that follow abandon everything.
    }
  }
}

void release(Session& session, Handles::Resources& resources) {
  const std::vector<Queue*> queues = allOf<Queue>(resources);
  awaitQueues(session.device, queues);
  if (!queues.empty()) {
    cleanUp(session.device, [&] {
      Stream& stream = *queues.front()->stream;
      for (Memory* memory : allOf<Memory>(resources)) memory->free(stream);
      stream.synchronize();
    });
  }
  for (auto& resource : resources) {
    if (resource.get() != &session) resource.reset();
  }
  resources.clear();
}

// openSession(cardIndex, or -1 for the CPU)
double openSession(const Call& call) {
  const int index = static_cast<int>(call.number(0));
  Device& device = index < 0 ? cpuDevice() : CudaDevice::open(index);
  const Bound bound(device);
  return call.add<Session>(device);
}

// closeSession(session)
void closeSession(const Call& call) { closeInBackground(call.state.handles, call.get<Session>(0)); }

// allocate(queue, bytes): 0 when there is no room.
double allocate(const Call& call) {
  const Queue& queue = call.get<Queue>(0);
  const Bound bound(queue.session->device);
  const size_t bytes = call.size(1);
  void* address = queue.session->pool->allocate(*queue.stream, bytes);
  return address ? call.add<Memory>(*queue.session, address, bytes) : 0;
}

// free(queue, memory)
void freeMemory(const Call& call) {
  const Queue& queue = call.get<Queue>(0);
  const Bound bound(queue.session->device);
  call.state.handles.take<Memory>(call.number(1))->free(*queue.stream);
}

// trim(session)
void trim(const Call& call) {
  const Session& session = call.get<Session>(0);
  const Bound bound(session.device);
  session.pool->trim();
}

// address(memory)
Napi::BigInt address(const Call& call) {
  return Napi::BigInt::New(call.env, reinterpret_cast<uint64_t>(call.get<Memory>(0).address));
}

}  // namespace

void closeInBackground(Handles& handles, Session& session) {
  auto resources = std::make_shared<Handles::Resources>(handles.takeAllOf(session));
  SerialQueue().push([&session, resources] { release(session, *resources); });
}

void exportSessions(Exports& exports) {
  exports.add<openSession>("openSession");
  exports.add<closeSession>("closeSession");
  exports.add<allocate>("allocate");
  exports.add<freeMemory>("free");
  exports.add<trim>("trim");
  exports.add<address>("address");
}

}  // namespace warpdock
