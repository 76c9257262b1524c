#pragma once

#include "backend/backend.h"
#include "support/failure.h"

namespace warpdock {

// The CPU has no compiler. So a module is a program, which a library's kernels take as their first argument.
class CpuModule final : public Module {
 public:
  CpuModule(std::string image, const wd_library& interpreter)
      : image_(std::make_shared<std::string>(std::move(image))), interpreter_(interpreter) {}

  void load() override {}

  std::shared_ptr<const ModuleKernel> find(const std::string& name) override {
    for (uint64_t index = 0; index < interpreter_.kernel_count; ++index) {
      const wd_kernel* kernel = interpreter_.kernels[index];
      if (name == kernel->name) return std::make_shared<Interpreted>(image_, kernel);
    }
    return nullptr;
  }

 private:
  class Interpreted final : public ModuleKernel {
   public:
    Interpreted(std::shared_ptr<std::string> image, const wd_kernel* kernel)
        : image_(std::move(image)), kernel_(kernel) {}

    void run(const Launch& launch, void* stream) const override {
      const wd_tensor program{image_->data(), WD_BACKEND_CPU, 0, 1, {WD_UINT, 8, 1}, nullptr, nullptr, 0};
      Launch call = launch;
      call.kernel = kernel_;
      call.moduleKernel = nullptr;
      call.arguments.insert(call.arguments.begin(), {sizeof(wd_argument), WD_TENSOR, {}, program});
      call.extents.insert(call.extents.begin(), image_->size());
      if (call.arguments.size() > Launch::kMaxArguments) refuse("too many arguments");
      call.run(stream);
    }

   private:
    const std::shared_ptr<std::string> image_;
    const wd_kernel* const kernel_;
  };

  const std::shared_ptr<std::string> image_;
  const wd_library& interpreter_;
};

}  // namespace warpdock
