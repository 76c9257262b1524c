// cuBLAS, loaded at run time if it is installed. The few declarations that we need are written out here, so
// that building needs none of its headers.
#pragma once

#include <dlfcn.h>

#include <cstdlib>
#include <map>
#include <mutex>

#include "../product.hpp"

class Cublas {
 public:
  // Null if our own kernels are to be used. It throws if WARPDOCK_CUBLAS can't be obeyed.
  static Cublas* find() {
    Cublas& found = instance();
    if (found.isRefused_) throw wd::Error(found.note_);
    return found.gemm_ ? &found : nullptr;
  }

  static const char* describe() { return instance().note_.c_str(); }

  // Its batches step through each input evenly, so it can't broadcast along some axes and not others. Where
  // two of the three lengths are tiny, it is several times slower than our own kernel. And one call of it
  // takes longer on the host than the whole of a small product does.
  template <typename T>
  static bool suits(const Product<T>& product) {
    const int tiny = (product.rows() <= 4) + (product.columns() <= 4) + (product.depth() <= 4);
    const bool isTiny = tiny >= 2 || std::max({product.rows(), product.columns(), product.depth()}) <= 8;
    const bool isSmall = product.depth() <= (1 << 24) / product.size;
    return product.a.matrices.rank == 1 && product.b.matrices.rank == 1 && !isTiny && !isSmall;
  }

  template <typename T>
  void multiply(wd::Workspace& work, const Product<T>& product) {
    // What NVIDIA advises for Hopper, and enough for any earlier card.
    constexpr size_t kWorkspaceBytes = 32 << 20;
    void* const workspace = work.take<char>(kWorkspaceBytes);
    const std::lock_guard lock(mutex_);
    // Planning comes before a graph's capture, during which no handle could be made.
    const Handle handle = handleFor(work.call().device().index);
    if (work.isPlanning()) return;
    check(setStream_(handle, work.call().stream()));
    check(setWorkspace_(handle, workspace, kWorkspaceBytes));

    const wd::Wide<T> one = 1, zero = 0;
    const cudaDataType type = std::is_same_v<T, wd::float16>    ? CUDA_R_16F
                              : std::is_same_v<T, wd::bfloat16> ? CUDA_R_16BF
                              : std::is_same_v<T, float>        ? CUDA_R_32F
                                                                : CUDA_R_64F;
    const int compute = sizeof(T) == 2 ? kCompute32 : sizeof(T) == 4 ? kCompute32Pedantic : kCompute64;
    // Its matrices are stored by columns, so it computes the transposed product, of b and a.
    const wd::Factor<T>&a = product.a.first, &b = product.b.first;
    const int transposeB = b.along == wd::Along::depth, transposeA = a.along == wd::Along::side;
    if (product.batch() == 1) {
      return check(gemm_(handle, transposeB, transposeA, b.side, a.side, a.depth, &one, b.data, type, b.pitch,
                         a.data, type, a.pitch, &zero, product.out, type, b.side, compute,
                         kDefaultAlgorithm));
    }
    const auto strideOf = [](const Factors<T>& factors) {
      return factors.matrices.axes[0].stride * factors.stride;
    };
    check(batchedGemm_(handle, transposeB, transposeA, b.side, a.side, a.depth, &one, b.data, type, b.pitch,
                       strideOf(product.b), a.data, type, a.pitch, strideOf(product.a), &zero, product.out,
                       type, b.side, a.side * b.side, product.batch(), compute, kDefaultAlgorithm));
  }

 private:
  using Handle = void*;
  // The pedantic form keeps float32 from being rounded to TF32, whatever the environment's variables say.
  static constexpr int kCompute32 = 68, kCompute32Pedantic = 69, kCompute64 = 70;
  static constexpr int kDefaultAlgorithm = -1, kNoSumsInSixteenBits = 16;

  static Cublas& instance() {
    static Cublas cublas;
    return cublas;
  }

  Cublas() {
    const char* const variable = std::getenv("WARPDOCK_CUBLAS");
    const std::string wish = variable && *variable ? variable : "auto";
    if (wish == "off") {
      note_ = "matmul uses its own kernels, because WARPDOCK_CUBLAS is off.";
    } else if (wish != "auto" && wish != "on") {
      note_ = "WARPDOCK_CUBLAS: expected auto, on or off, got \"" + wish + "\".";
    } else if (!load("libcublas.so.13") && !load("libcublas.so.12")) {
      const std::string absence =
          "neither libcublas.so.13 nor libcublas.so.12 could be loaded. If cuBLAS is installed, add its "
          "folder to LD_LIBRARY_PATH.";
      note_ =
          (wish == "on" ? "WARPDOCK_CUBLAS is on, but " : "matmul uses its own kernels, because ") + absence;
    }
    isRefused_ = !gemm_ && wish != "auto" && wish != "off";
  }

  bool load(const char* name) {
    // A cuBLAS of a later CUDA than the driver's would load, and then fail at its first call.
    int driver = 0;
    cudaDriverGetVersion(&driver);
    if (driver > 0 && driver < 1000 * std::atoi(std::strrchr(name, '.') + 1)) return false;
    void* const library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    const auto bind = [&](auto& function, const char* symbol) {
      function = reinterpret_cast<std::remove_reference_t<decltype(function)>>(dlsym(library, symbol));
      return function != nullptr;
    };
    int (*getProperty)(libraryPropertyType, int*);
    if (!(library && bind(getProperty, "cublasGetProperty") && bind(create_, "cublasCreate_v2") &&
          bind(setMathMode_, "cublasSetMathMode") && bind(setStream_, "cublasSetStream_v2") &&
          bind(setWorkspace_, "cublasSetWorkspace_v2") && bind(nameOf_, "cublasGetStatusName") &&
          bind(batchedGemm_, "cublasGemmStridedBatchedEx_64") && bind(gemm_, "cublasGemmEx_64")))
      return false;
    int major = 0, minor = 0;
    getProperty(MAJOR_VERSION, &major);
    getProperty(MINOR_VERSION, &minor);
    note_ = "matmul uses cuBLAS " + std::to_string(major) + "." + std::to_string(minor) +
            ". WARPDOCK_CUBLAS=off chooses its own kernels.";
    return true;
  }

  Handle handleFor(int card) {
    if (const auto known = handles_.find(card); known != handles_.end()) return known->second;
    Handle handle;
    check(create_(&handle));
    check(setMathMode_(handle, kNoSumsInSixteenBits));
    return handles_[card] = handle;
  }

  void check(int status) const {
    if (status != 0)
      throw wd::Error(std::string("cuBLAS gave ") + nameOf_(status) +
                      ". WARPDOCK_CUBLAS=off does without it.");
  }

  std::string note_;
  bool isRefused_;
  std::mutex mutex_;  // Worker threads share the handles.
  std::map<int, Handle> handles_;

  int (*create_)(Handle*);
  int (*setMathMode_)(Handle, int);
  int (*setStream_)(Handle, cudaStream_t);
  int (*setWorkspace_)(Handle, void*, size_t);
  const char* (*nameOf_)(int);
  int (*gemm_)(Handle, int, int, int64_t, int64_t, int64_t, const void*, const void*, cudaDataType, int64_t,
               const void*, cudaDataType, int64_t, const void*, void*, cudaDataType, int64_t, int,
               int) = nullptr;
  int (*batchedGemm_)(Handle, int, int, int64_t, int64_t, int64_t, const void*, const void*, cudaDataType,
                      int64_t, int64_t, const void*, cudaDataType, int64_t, int64_t, const void*, void*,
                      cudaDataType, int64_t, int64_t, int64_t, int, int);
};
