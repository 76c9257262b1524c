#pragma once

#include <warpdock/abi.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <warpdock/types.hpp>

#if WD_CUDA
#include <cuda_runtime.h>
#endif

namespace wd {

// Throw one to fail a call. It never crosses the C ABI: the generated entry turns it into a status.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, wd_status status = WD_FAILED)
      : std::runtime_error(message), status(status) {}

  wd_status status;
};

constexpr WD_FUNCTION int64_t divideUp(int64_t count, int64_t step) { return (count + step - 1) / step; }

// The first power of two from `count` on, held between `least` and `most`, which are powers of two.
constexpr WD_FUNCTION int powerOfTwoFrom(int64_t count, int least, int most) {
  while (least < most && least < count) least *= 2;
  return least;
}

// What core lends a kernel for one call.
class Call {
 public:
  explicit Call(const wd_call& raw) : raw_(raw), scratch_(raw.scratch) {}

  const wd_device& device() const { return *raw_.device; }

  // The bytes that `plan` asked for: uninitialised, and aligned to 256.
  template <typename T = void>
  T* scratch() const {
    return static_cast<T*>(scratch_);
  }

  // The same call with other scratch, for one step of a kernel.
  Call withScratch(void* scratch) const {
    Call step(*this);
    step.scratch_ = scratch;
    return step;
  }

#if WD_CUDA
  cudaStream_t stream() const { return static_cast<cudaStream_t>(raw_.stream); }
#else
  // Calls body(begin, end) for ranges of `grain` that cover [0, count), on core's threads. It must not throw.
  template <typename Body>
  void parallelFor(int64_t count, int64_t grain, Body body) const {
    auto range = [&](int64_t index) { body(index * grain, std::min(count, (index + 1) * grain)); };
    if (count <= 0) return;
    if (count <= grain) return range(0);
    raw_.parallel_for(
        divideUp(count, grain),
        [](void* state, int64_t index) { (*static_cast<decltype(range)*>(state))(index); }, &range);
  }
#endif

 private:
  const wd_call& raw_;
  void* scratch_;
};

// A package may define this, to give `warpdock doctor` a sentence, such as which optional library it found.
__attribute__((visibility("hidden"))) const char* libraryNote();

#if WD_CUDA
inline void check(cudaError_t result) {
  if (result == cudaSuccess) return;
  // Each library has its own runtime, whose last error would otherwise fail the next call too.
  cudaGetLastError();
  const bool hasNoCode =
      result == cudaErrorNoKernelImageForDevice || result == cudaErrorUnsupportedPtxVersion;
  throw Error(std::string(cudaGetErrorName(result)) + " (" + cudaGetErrorString(result) + ")",
              hasNoCode ? WD_NO_CODE : WD_FAILED);
}
#endif

}  // namespace wd
