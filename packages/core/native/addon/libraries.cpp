#include <dlfcn.h>

#include <cstddef>

#include "addon/binding.h"

namespace warpdock {
namespace {

// openLibrary(path). Beyond its version, the table of another ABI can't be read.
Napi::Object openLibrary(const Call& call) {
  const std::string path = call.info[0].As<Napi::String>();
  const wd_library& table = openTable(path);
  Napi::Object result = Napi::Object::New(call.env);
  result["abiVersion"] = table.abi_version;
  if (table.abi_version != WD_ABI_VERSION) return result;
  result["backend"] = table.backend == WD_BACKEND_CUDA ? "cuda" : "cpu";
  result["runtimeVersion"] = table.runtime_version;
  result["architectures"] = table.architectures ? table.architectures : "";
  Napi::Array kernels = Napi::Array::New(call.env);
  for (uint32_t index = 0; index < table.kernel_count; ++index) {
    const wd_kernel* kernel = table.kernels[index];
    Napi::Object entry = Napi::Object::New(call.env);
    entry["name"] = kernel->name;
    entry["signature"] = kernel->signature;
    entry["handle"] = call.add<LoadedKernel>(kernel);
    kernels[index] = entry;
  }
  result["kernels"] = kernels;
  return result;
}

// libraryNote(path). It is asked for apart from the table, because finding it out may load other libraries.
Napi::String libraryNote(const Call& call) {
  const std::string path = call.info[0].As<Napi::String>();
  const wd_library& table = openTable(path);
  const bool hasNote = table.struct_size >= offsetof(wd_library, note) + sizeof table.note && table.note;
  const char* note = hasNote ? table.note() : nullptr;
  return Napi::String::New(call.env, note ? note : "");
}

}  // namespace

const wd_library& openTable(const std::string& path) {
  // Never unloaded: queued work may run its code at any later time.
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  if (!library) throw Failure(Reason::Load, dlerror());
  const auto entry = reinterpret_cast<decltype(&warpdock_library)>(dlsym(library, "warpdock_library"));
  const wd_library* table = entry ? entry() : nullptr;
  if (!table) throw Failure(Reason::Load, path + " does not export a table through warpdock_library");
  return *table;
}

void exportLibraries(Exports& exports) {
  exports.add<openLibrary>("openLibrary");
  exports.add<libraryNote>("libraryNote");
}

}  // namespace warpdock
