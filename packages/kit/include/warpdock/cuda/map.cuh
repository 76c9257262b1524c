// Each access moves a pack: 16 bytes of the widest array, and as many elements of the others.
// Accesses are aligned to the output; an input that is aligned otherwise is shifted in registers.
#pragma once

#include <array>
#include <warpdock/cuda/fetch_strided.cuh>
#include <warpdock/launch.hpp>

namespace wd::detail {

constexpr int kMapThreads = 256;
constexpr int kCacheLineBytes = 128;

template <typename Out, int N, typename Functor, typename... In>
__device__ Pack<Out, N> applyToPacks(const Functor& functor, const Pack<In, N>&... packs) {
  Pack<Out, N> result;
#pragma unroll
  for (int i = 0; i < N; ++i) result.elements[i] = narrow<Out>(functor(widen(packs.elements[i])...));
  return result;
}

// A thread's packs lie a warp's width apart, so that each access of the warp is contiguous.
template <int N, int kPacks, bool kAligned, typename Input>
__device__ auto fetchPacks(const Input& input, int64_t first) {
  std::array<decltype(fetch<N, kAligned>(input, first)), kPacks> fetched;
#pragma unroll
  for (int i = 0; i < kPacks; ++i) fetched[i] = fetch<N, kAligned>(input, first + i * kWarp * N);
  return fetched;
}

template <int N, int kPacks, typename Functor, typename Out, typename... Loaded>
__device__ void storePacks(const Functor& functor, Out* out, const Loaded&... loaded) {
#pragma unroll
  for (int i = 0; i < kPacks; ++i)
    applyToPacks<Out, N>(functor, loaded[i].pack()...).store(out + i * kWarp * N);
}

// The first `packed` threads take packs, after `head` elements. The rest take one loose element each.
template <int N, int kPacks, bool kAligned, typename Functor, typename Out, typename... Sources>
__global__ void __launch_bounds__(kMapThreads)
    mapKernel(Functor functor, Out* out, int64_t size, int64_t head, int64_t packed, Sources... sources) {
  awaitEarlierWork();
  const int64_t thread = int64_t{blockIdx.x} * kMapThreads + threadIdx.x;
  if (thread < packed) {
    const int lane = threadIdx.x % kWarp;
    const int64_t first = head + ((thread - lane) * kPacks + lane) * N;
    return storePacks<N, kPacks>(functor, out + first, fetchPacks<N, kPacks, kAligned>(sources, first)...);
  }
  const int64_t loose = thread - packed;
  const int64_t index = loose < head ? loose : loose + packed * kPacks * N;
  if (index < size) out[index] = narrow<Out>(functor(widen(elementAt(sources, index))...));
}

template <int N, typename T>
bool isAligned(const Constant<T>&, int64_t, int64_t) {
  return true;
}

template <int N, typename T>
bool isAligned(const Source<T>& source, int64_t size, int64_t head) {
  return !source.data || (source.size == size && Pack<T, N>::misalignmentOf(source.data + head) == 0);
}

// One pack reaches the memory's limit if it moves 32 bytes. With less, an H200 can't start blocks fast
// enough.
template <int N, bool kAligned, typename Functor, typename Out, typename... Sources>
constexpr int packsPerThread() {
  if (std::is_base_of_v<Costly, Functor> && sizeof(Out) == 2) return kAligned ? 4 : 2;
  return N * (sizeof(Out) + ... + (kIsConstant<Sources> ? 0 : sizeof(Sources::value))) < 32 ? 2 : 1;
}

template <int N, bool kAligned, int kPacks, typename Functor, typename Out, typename... Sources>
void launchPacks(const Call& call, Functor functor, Out* out, int64_t size, int64_t head,
                 Sources... sources) {
  const int64_t packed = (size - head) / (kWarp * kPacks * N) * kWarp;
  const Grid grid{divideUp(packed + (size - packed * kPacks * N), kMapThreads), kMapThreads};
  launchEarly(call, grid, mapKernel<N, kPacks, kAligned, Functor, Out, Sources...>, functor, out, size, head,
              packed, sources...);
}

template <int N, bool kAligned, typename Functor, typename Out, typename... Sources>
void launchMap(const Call& call, Functor functor, Out* out, int64_t size, int64_t head, Sources... sources) {
  constexpr int kPacks = packsPerThread<N, kAligned, Functor, Out, Sources...>();
  launchPacks<N, kAligned, kPacks>(call, functor, out, size, head, sources...);
}

// The elements before the first whole cache line.
template <typename Out>
int64_t headOf(const Out* out, int64_t size) {
  return std::min<int64_t>(size, -reinterpret_cast<uintptr_t>(out) % kCacheLineBytes / sizeof(Out));
}

template <typename Functor, typename Out, typename... Sources>
void mapStrided(const Call& call, Functor functor, Out* out, int64_t size, const Sources&... sources) {
  constexpr int N = elementsIn<Out, decltype(sources.value)...>(16);
  const int64_t head = headOf(out, size);
  // A second pack speeds up a single input of bytes, and slows down the other cases.
  constexpr int kPacks = N == 16 && sizeof...(Sources) == 1 ? 2 : 1;
  launchPacks<N, false, kPacks>(call, functor, out, size, head, onCard(sources, size, head, N)...);
}

template <typename Functor, typename Out, typename... Sources>
void map(const Call& call, Functor functor, Out* out, int64_t size, Sources... sources) {
  constexpr int N = elementsIn<Out, decltype(sources.value)...>(16);
  const int64_t head = headOf(out, size);
  if constexpr (!(kIsConstant<Sources> && ...)) {
    if (!(isAligned<N>(sources, size, head) && ...))
      return launchMap<N, false>(call, functor, out, size, head, sources...);
  }
  launchMap<N, true>(call, functor, out, size, head, sources...);
}

}  // namespace wd::detail
