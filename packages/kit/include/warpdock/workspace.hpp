// For a kernel with several temporary arrays: one function both plans its scratch and does its work.
#pragma once

#include <warpdock/launch.hpp>

namespace wd {

class Workspace {
 public:
  // For `run`.
  explicit Workspace(const Call& call) : Workspace(call, false) {}

  // For `plan`: the bytes that work(workspace) takes.
  template <typename Work>
  static size_t plan(const Call& call, Work work) {
    Workspace workspace(call, true);
    work(workspace);
    return workspace.taken_;
  }

  const Call& call() const { return call_; }

  // While it is, arrays have addresses but no memory.
  bool isPlanning() const { return isPlanning_; }

  template <typename T>
  T* take(int64_t count) {
    // Never null, so that planning takes the same branches as running.
    const uintptr_t address =
        (isPlanning_ ? kAlignment : reinterpret_cast<uintptr_t>(call_.scratch())) + taken_;
    taken_ += divideUp(count * sizeof(T), kAlignment) * kAlignment;
    return reinterpret_cast<T*>(address);
  }

  // A call with `bytes` of the workspace as its scratch, for a loop such as `reduce` or `scan`.
  Call takeCall(size_t bytes) { return call_.withScratch(take<char>(bytes)); }

  // These two do nothing while planning.
#if WD_CUDA
  template <typename... Arguments>
  void launchEarly(Grid grid, Arguments... arguments) const {
    if (!isPlanning_) wd::launchEarly(call_, grid, arguments...);
  }
#else
  template <typename Body>
  void parallelFor(int64_t count, int64_t grain, Body body) const {
    if (!isPlanning_) call_.parallelFor(count, grain, body);
  }
#endif

 private:
  static constexpr int64_t kAlignment = 256;

  Workspace(const Call& call, bool isPlanning) : call_(call), isPlanning_(isPlanning) {}

  const Call& call_;
  bool isPlanning_;
  size_t taken_ = 0;
};

}  // namespace wd

// Defines both `plan` and `run` of NameKernel, as an expression of its members and the Workspace `work`.
#define WD_DEFINE_WORK(Name, ...) WD_DETAIL_DEFINE_WORK(Name, (typename T), (T), __VA_ARGS__)

// The same for a kernel with a second dtype, from an option or an input, which is `U` here.
#define WD_DEFINE_WORK_2(Name, ...) WD_DETAIL_DEFINE_WORK(Name, (typename T, typename U), (T, U), __VA_ARGS__)

#define WD_DETAIL_LIST(...) __VA_ARGS__
#define WD_DETAIL_DEFINE_WORK(Name, parameters, arguments, ...)                     \
  template <WD_DETAIL_LIST parameters>                                              \
  size_t Name##Kernel<WD_DETAIL_LIST arguments>::plan(const wd::Call& call) const { \
    return wd::Workspace::plan(call, [&](wd::Workspace& work) { __VA_ARGS__; });    \
  }                                                                                 \
  template <WD_DETAIL_LIST parameters>                                              \
  void Name##Kernel<WD_DETAIL_LIST arguments>::run(const wd::Call& call) const {    \
    wd::Workspace work(call);                                                       \
    __VA_ARGS__;                                                                    \
  }
