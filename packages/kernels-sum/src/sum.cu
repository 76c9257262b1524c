#include <kernels/cumsum.hpp>
#include <kernels/sum.hpp>
#include <warpdock/scan.hpp>
#include <warpdock/sum.hpp>

WD_DEFINE_REDUCTION(Sum, wd::Sum<T>{})

template <typename T>
size_t CumsumKernel<T>::plan(const wd::Call&) const {
  return wd::scanScratch(wd::Sum<T>{}, x);
}

template <typename T>
void CumsumKernel<T>::run(const wd::Call& call) const {
  wd::scan(call, wd::Sum<T>{}, out, x);
}
