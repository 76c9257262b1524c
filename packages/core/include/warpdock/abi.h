/* The C interface between Warpdock's core and a kernel library.
 *
 * Structs only grow, at their ends. Those that may grow begin with their size, and sequences of them are
 * arrays of pointers, so either side can be older than the other. */
#ifndef WARPDOCK_ABI_H
#define WARPDOCK_ABI_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define WD_ABI_VERSION 1

/* Backends have the values of DLPack's device types. */
enum { WD_BACKEND_CPU = 1, WD_BACKEND_CUDA = 2 };

/* Type codes have the values of DLPack's. */
enum { WD_INT = 0, WD_UINT = 1, WD_FLOAT = 2, WD_BFLOAT = 4, WD_BOOL = 6 };

typedef int32_t wd_status;
enum {
  WD_OK = 0,
  WD_FAILED = 1, /* The reason is in the call's error buffer. */
  WD_NO_CODE = 2 /* The library holds no code that this card can run. */
};

typedef struct wd_dtype {
  uint8_t code;
  uint8_t bits;
  uint16_t lanes;
} wd_dtype;

/* A borrowed C-contiguous array, laid out like DLPack's DLTensor. `data` addresses the first element and
 * is aligned to the element's size only; `strides` is null and `byte_offset` is 0. */
typedef struct wd_tensor {
  void* data;
  int32_t backend;
  int32_t device_index;
  int32_t ndim;
  wd_dtype dtype;
  const int64_t* shape;
  const int64_t* strides;
  uint64_t byte_offset;
} wd_tensor;

/* The 16-bit floats are their bit patterns in u16, and bool is 0 or 1 in u8. */
typedef union wd_scalar {
  int8_t i8;
  uint8_t u8;
  int16_t i16;
  uint16_t u16;
  int32_t i32;
  uint32_t u32;
  int64_t i64;
  uint64_t u64;
  float f32;
  double f64;
} wd_scalar;

enum { WD_ABSENT = 0, WD_TENSOR = 1, WD_SCALAR = 2 };

/* For a scalar, `tensor.dtype` names the member of `scalar` that holds it. */
typedef struct wd_argument {
  uint32_t struct_size;
  uint32_t kind;
  wd_scalar scalar;
  wd_tensor tensor;
} wd_argument;

typedef struct wd_device {
  uint32_t struct_size;
  int32_t backend;
  int32_t index;
  int32_t compute_capability;      /* 90 for 9.0; 0 on the CPU. */
  int32_t processor_count;         /* Multiprocessors, or usable cores. */
  int32_t threads_per_processor;   /* The most that can be resident. */
  int32_t shared_memory_per_block; /* In bytes: the most that a kernel can opt in to. */
} wd_device;

typedef void (*wd_task)(void* state, int64_t index);

typedef struct wd_call {
  uint32_t struct_size;
  uint32_t variant; /* The position of the call's dtypes among those declared. */
  const wd_device* device;
  void* stream;  /* A CUstream; null on the CPU. */
  void* scratch; /* Uninitialised, aligned to 256 bytes, and the kernel's own until its work ends. */
  uint64_t scratch_bytes;
  char* error;
  uint64_t error_capacity;
  uint64_t argument_count;
  /* Inputs, then options, then outputs, in declared order. A list is its length there, as an int64, and the
   * items of all lists follow the outputs. */
  const wd_argument* const* arguments;
  /* Runs task(state, 0) to task(state, count - 1) on core's threads, and returns when all have. */
  void (*parallel_for)(int64_t count, wd_task task, void* state);
} wd_call;

typedef struct wd_kernel {
  uint32_t struct_size;
  const char* name;
  const char* signature;
  /* Says how much scratch `run` needs, without touching the arrays' data. May be null for none. */
  wd_status (*plan)(const wd_call* call, uint64_t* scratch_bytes);
  /* CUDA: queues the work on the call's stream and returns. CPU: does the work. */
  wd_status (*run)(const wd_call* call);
} wd_kernel;

typedef struct wd_library {
  uint32_t struct_size;
  uint32_t abi_version;
  int32_t backend;
  int32_t runtime_version;   /* CUDART_VERSION; 0 on the CPU. */
  const char* architectures; /* Such as "sm_80 sm_90 compute_90"; empty on the CPU. */
  uint64_t kernel_count;
  const wd_kernel* const* kernels;
  /* A sentence for `warpdock doctor`, such as which optional library was found. May be null. */
#ifdef __cplusplus
  const char* (*note)(void) = nullptr; /* So that an initialiser without it draws no warning. */
#else
  const char* (*note)(void);
#endif
} wd_library;

/* The one symbol that a kernel library exports. */
__attribute__((visibility("default"))) const wd_library* warpdock_library(void);

#ifdef __cplusplus
}
#endif

#endif
