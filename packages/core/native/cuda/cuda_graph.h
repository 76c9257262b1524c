#pragma once

#include "cuda/cuda_stream.h"

namespace warpdock {

class CudaGraph final : public Graph {
 public:
  CudaGraph(CudaDevice& device, const std::vector<Launch>& launches) : device_(device) {
    const cu::Graph graph = capture(launches);
    const cu::Result result = device.api.cuGraphInstantiateWithFlags(&handle_, graph, 0);
    device.api.cuGraphDestroy(graph);
    device.check(result, "cuGraphInstantiateWithFlags");
  }
  // The driver lets launches that are in flight finish first.
  ~CudaGraph() override {
    cleanUp(device_, [&] { device_.api.cuGraphExecDestroy(handle_); });
  }

  void launch(Stream& stream) override {
    WARPDOCK_CALL(device_, cuGraphLaunch, handle_, CudaStream::handleOf(stream));
  }

 private:
  // On a stream of its own and in relaxed mode, so that other threads' work is not disturbed.
  cu::Graph capture(const std::vector<Launch>& launches) {
    CudaStream owner(device_);
    const cu::Stream stream = CudaStream::handleOf(owner);
    cu::Graph graph = nullptr;
    WARPDOCK_CALL(device_, cuStreamBeginCapture, stream, cu::kCaptureRelaxed);
    try {
      for (const Launch& launch : launches) launch.run(stream);
    } catch (const Failure&) {
      if (device_.api.cuStreamEndCapture(stream, &graph) == cu::kSuccess) device_.api.cuGraphDestroy(graph);
      // As after any failed launch, the query reports a fault that caused it.
      owner.isIdle();
      throw;
    }
    WARPDOCK_CALL(device_, cuStreamEndCapture, stream, &graph);
    return graph;
  }

  CudaDevice& device_;
  cu::GraphExec handle_ = nullptr;
};

}  // namespace warpdock
