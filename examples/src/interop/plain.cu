// An ordinary CUDA library, built with `nvcc -shared`. It knows nothing of Warpdock.
#include <cuda.h>
#include <cuda_runtime.h>
#include <dlfcn.h>

namespace {

constexpr size_t kMatrixBytes = 1024 * 1024 * sizeof(float);

// Looked up at run time, so that the library builds on a machine without a driver.
template <typename... Arguments>
CUresult callDriver(const char* name, Arguments... arguments) {
  return reinterpret_cast<CUresult (*)(Arguments...)>(dlsym(dlopen("libcuda.so.1", RTLD_NOW), name))(
      arguments...);
}

__global__ void zeroKernel(float* data, int n) {
  const long i = long{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 0;
}

__global__ void sumKernel(const float* a, const float* b, float* c, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

}  // namespace

extern "C" {

float* device_alloc(size_t n) {
  float* data = nullptr;
  return cudaMalloc(&data, n * sizeof(float)) == cudaSuccess ? data : nullptr;
}

void device_free(float* data) { cudaFree(data); }

cudaError_t copy_in(float* device, const float* host, size_t n) {
  return cudaMemcpy(device, host, n * sizeof(float), cudaMemcpyHostToDevice);
}

cudaError_t copy_out(float* host, const float* device, size_t n) {
  return cudaMemcpy(host, device, n * sizeof(float), cudaMemcpyDeviceToHost);
}

// Launches on the default stream, and doesn't wait.
cudaError_t zero(float* data, int n, int threads) {
  if (threads <= 0) return cudaErrorInvalidValue;
  if (n > 0) zeroKernel<<<(n - 1) / threads + 1, threads>>>(data, n);
  return cudaGetLastError();
}

float* upload_matrix(CUcontext context, const float* host) {
  callDriver("cuCtxSetCurrent", context);
  float* matrix = device_alloc(kMatrixBytes / sizeof(float));
  if (matrix) cudaMemcpy(matrix, host, kMatrixBytes, cudaMemcpyHostToDevice);
  return matrix;
}

// A mistake: its memory belongs to a context that nobody else uses.
CUdeviceptr upload_matrix_in_own_context(const float* host) {
  CUcontext own = nullptr;
  CUdeviceptr matrix = 0;
  callDriver("cuCtxCreate_v2", &own, 0u, CUdevice{0});
  callDriver("cuMemAlloc_v2", &matrix, kMatrixBytes);
  callDriver("cuMemcpyHtoD_v2", matrix, host, kMatrixBytes);
  return matrix;
}

CUresult make_vector(CUdeviceptr* result, size_t n) {
  return callDriver("cuMemAlloc_v2", result, n * sizeof(float));
}

// A mistake: the pointer is passed by value, so the caller never sees it.
CUresult make_vector_by_value(CUdeviceptr result, size_t n) { return make_vector(&result, n); }

// Allocates, uploads, downloads and frees on every call.
cudaError_t cuda_sum(const float* a, const float* b, float* c, size_t n) {
  float* device = device_alloc(3 * n);
  if (!device) return cudaGetLastError();
  copy_in(device, a, n);
  copy_in(device + n, b, n);
  sumKernel<<<(n + 255) / 256, 256>>>(device, device + n, device + 2 * n, n);
  copy_out(c, device + 2 * n, n);
  device_free(device);
  return cudaGetLastError();
}
}
