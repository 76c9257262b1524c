#pragma once

#include "cuda/cuda_device.h"

namespace warpdock {

// PTX, a cubin or a fatbin, which the driver loads at its first use.
class CudaModule final : public Module, public std::enable_shared_from_this<CudaModule> {
 public:
  CudaModule(CudaDevice& device, std::string image) : device_(device), image_(std::move(image)) {}
  ~CudaModule() override;

  void load() override;
  std::shared_ptr<const ModuleKernel> find(const std::string& name) override;

 private:
  CudaDevice& device_;
  std::mutex mutex_;
  std::string image_;
  cu::Module handle_ = nullptr;
};

}  // namespace warpdock
