#include <kernels/cumsum.hpp>
#include <kernels/sum.hpp>
#include <warpdock/scan.hpp>
#include <warpdock/sum.hpp>

template <typename T>
size_t SumKernel<T>::plan(const wd::Call&) const {
  return wd::reduceScratch(wd::Sum<T>{}, x, axis);
}

template <typename T>
void SumKernel<T>::run(const wd::Call& call) const {
  wd::reduce(call, wd::Sum<T>{}, out, x, axis);
}

template <typename T>
size_t CumsumKernel<T>::plan(const wd::Call&) const {
  return wd::scanScratch(wd::Sum<T>{}, x);
}

template <typename T>
void CumsumKernel<T>::run(const wd::Call& call) const {
  wd::scan(call, wd::Sum<T>{}, out, x);
}
