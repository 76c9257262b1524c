#pragma once

#include <map>
#include <optional>

#include "cuda/cuda_device.h"

namespace warpdock {

// PTX, a cubin or a fatbin, which the driver loads at its first use.
class CudaModule final : public Module, public std::enable_shared_from_this<CudaModule> {
 public:
  CudaModule(CudaDevice& device, std::string image, bool startsEarly)
      : device_(device), image_(std::move(image)), startsEarly_(startsEarly) {}
  ~CudaModule() override;

  void load() override;
  std::shared_ptr<const ModuleKernel> find(const std::string& name) override;

  struct Variable {
    cu::Address address;
    size_t bytes;
  };
  std::optional<Variable> findVariable(const std::string& name);

  // The sizes of each kernel's parameters, by its symbol. It is empty if the driver is too old to say.
  std::map<std::string, std::vector<size_t>> listKernels();

 private:
  CudaDevice& device_;
  std::mutex mutex_;
  std::string image_;
  const bool startsEarly_;
  cu::Module handle_ = nullptr;
};

}  // namespace warpdock
