#include "addon/command.h"

namespace warpdock {
namespace {

Queue& readCommand(const Call& call) {
  return decodeCommand(call.info[0], call.state.handles, call.state.launch);
}

// Keeps a kernel's code loaded until the work queued so far has ended. To spare each launch an event, kernels
// are released in batches.
void keepLoaded(Queue& queue, const std::shared_ptr<const ModuleKernel>& kernel) {
  constexpr size_t kBatch = 64;
  if (!queue.launched.insert(kernel).second || queue.launched.size() < kBatch) return;
  whenDrained(queue, [kernels = queue.launched](const std::optional<Failure>&) {});
  queue.launched.clear();
}

// launch(command): 0 once queued, or the scratch that the kernel needs and wasn't given.
double launch(const Call& call) {
  Queue& queue = readCommand(call);
  const Launch& decoded = call.state.launch;
  const Bound bound(queue.session->device);
  const uint64_t needed = decoded.plan();
  if (needed > decoded.scratchBytes) return static_cast<double>(needed);
  queue.stream->launch(decoded);
  if (decoded.moduleKernel) keepLoaded(queue, decoded.moduleKernel);
  return 0;
}

// plan(command)
double plan(const Call& call) {
  const Bound bound(readCommand(call).session->device);
  return static_cast<double>(call.state.launch.plan());
}

// createGraph(session, commands)
double createGraph(const Call& call) {
  Session& session = call.get<Session>(0);
  const Napi::Array commands = call.info[1].As<Napi::Array>();
  std::vector<Launch> launches(commands.Length());
  for (uint32_t index = 0; index < launches.size(); ++index) {
    decodeCommand(commands.Get(index), call.state.handles, launches[index]);
  }
  const Bound bound(session.device);
  return call.add<CapturedGraph>(session, std::move(launches));
}

// launchGraph(queue, graph)
void launchGraph(const Call& call) {
  Queue& queue = call.get<Queue>(0);
  const Bound bound(queue.session->device);
  const CapturedGraph& captured = call.get<CapturedGraph>(1);
  captured.graph->launch(*queue.stream);
  for (const auto& kernel : captured.moduleKernels) keepLoaded(queue, kernel);
}

// destroyGraph(graph)
void destroyGraph(const Call& call) { call.state.handles.take<CapturedGraph>(call.number(0)); }

}  // namespace

void exportLaunches(Exports& exports) {
  exports.add<launch>("launch");
  exports.add<plan>("plan");
  exports.add<createGraph>("createGraph");
  exports.add<launchGraph>("launchGraph");
  exports.add<destroyGraph>("destroyGraph");
}

}  // namespace warpdock
