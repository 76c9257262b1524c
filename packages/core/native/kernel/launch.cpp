#include "kernel/launch.h"

#include "support/failure.h"
#include "support/parallel.h"

namespace warpdock {
namespace {

void onAllCores(int64_t count, wd_task task, void* state) { parallelFor(count, usableCores(), task, state); }

// The ABI's view of a launch: full of pointers, so built where it is used.
class Frame {
 public:
  Frame(const Launch& launch, void* stream) : name_(launch.kernel->name) {
    const int64_t* shape = launch.extents.data();
    for (size_t i = 0; i < launch.arguments.size(); ++i) {
      arguments_[i] = launch.arguments[i];
      arguments_[i].tensor.shape = shape;
      shape += arguments_[i].tensor.ndim;
      pointers_[i] = &arguments_[i];
    }
    error_[0] = '\0';
    call = {sizeof(wd_call),         launch.variant,      launch.device, stream,
            launch.scratch,          launch.scratchBytes, error_,        sizeof error_,
            launch.arguments.size(), pointers_,           onAllCores};
  }

  void check(wd_status status) {
    if (status == WD_OK) return;
    error_[sizeof error_ - 1] = '\0';
    throw Failure(status == WD_NO_CODE ? Reason::NoCode : Reason::Kernel,
                  std::string(name_) + ": " + (error_[0] ? error_ : "the kernel gave no reason"));
  }

  wd_call call;

 private:
  const char* name_;
  wd_argument arguments_[Launch::kMaxArguments];
  const wd_argument* pointers_[Launch::kMaxArguments];
  char error_[512];
};

}  // namespace

uint64_t Launch::plan() const {
  if (!kernel || !kernel->plan) return 0;
  Frame frame(*this, nullptr);
  uint64_t bytes = 0;
  frame.check(kernel->plan(&frame.call, &bytes));
  return bytes;
}

void Launch::run(void* stream) const {
  if (moduleKernel) return moduleKernel->run(*this, stream);
  Frame frame(*this, stream);
  frame.check(kernel->run(&frame.call));
}

}  // namespace warpdock
