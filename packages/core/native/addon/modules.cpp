#include <atomic>
#include <chrono>
#include <mutex>

#include "addon/binding.h"
#include "support/shutdown.h"

namespace warpdock {
namespace {

// openModule(session, image, the path of the interpreter or undefined). This only copies the image.
double openModule(const Call& call) {
  Device& device = call.get<Session>(0).device;
  const HostBytes image = call.bytes(call.info[1]);
  const wd_library* interpreter =
      call.info[2].IsString() ? &openTable(call.info[2].As<Napi::String>()) : nullptr;
  return call.add<LoadedModule>(device, device.createModule({image.data, image.size}, interpreter));
}

std::optional<Failure> tryLoading(Device& device, Module& module) {
  try {
    const Bound bound(device);
    module.load();
    return std::nullopt;
  } catch (const Failure& failure) {
    return failure;
  } catch (const std::exception& error) {
    return Failure(Reason::OutOfMemory, error.what());
  }
}

// The driver's compiler sets up its own teardown while it works, so an atexit handler would run too late to
// stop it. A thread's own objects are destroyed before any such handler. So this one cancels the compilations
// that its thread asked for, and waits for the one that has begun.
struct Requester {
  struct State {
    std::atomic<bool> hasEnded{false};
    std::timed_mutex compiling;
  };

  ~Requester() {
    state->hasEnded = true;
    const std::unique_lock lock(state->compiling,
                                std::chrono::system_clock::now() + std::chrono::seconds(10));
  }

  const std::shared_ptr<State> state = std::make_shared<State>();
};

// loadModuleInBackground(module, ticket)
void loadModuleInBackground(const Call& call) {
  static SerialQueue& compiler = *new SerialQueue;
  thread_local const Requester requester;
  const LoadedModule& loaded = call.get<LoadedModule>(0);
  compiler.push([state = requester.state, &device = loaded.device, module = loaded.module,
                 notifier = call.state.notifier, ticket = call.number(1)] {
    const ExitGuard guard;
    const std::lock_guard lock(state->compiling);
    if (guard.mayProceed() && !state->hasEnded) notifier->notify(ticket, tryLoading(device, *module));
  });
}

// findKernel(module, name): 0 if there is none. It waits for the module to load.
double findKernel(const Call& call) {
  LoadedModule& loaded = call.get<LoadedModule>(0);
  const Bound bound(loaded.device);
  auto kernel = loaded.module->find(call.info[1].As<Napi::String>());
  return kernel ? loaded.kernelHandles.emplace_back(call.add<LoadedKernel>(std::move(kernel))) : 0;
}

// closeModule(module). Queues and graphs keep its code loaded for as long as they need it.
void closeModule(const Call& call) {
  const auto loaded = call.state.handles.take<LoadedModule>(call.number(0));
  for (const double handle : loaded->kernelHandles) call.state.handles.take<LoadedKernel>(handle);
}

}  // namespace

void exportModules(Exports& exports) {
  exports.add<openModule>("openModule");
  exports.add<loadModuleInBackground>("loadModuleInBackground");
  exports.add<findKernel>("findKernel");
  exports.add<closeModule>("closeModule");
}

}  // namespace warpdock
