#include <kernels/cumsum.hpp>
#include <kernels/sum.hpp>
#include <warpdock/scan.hpp>
#include <warpdock/total.hpp>

WD_DEFINE_REDUCTION(Sum, wd::Total<T>{})

template <typename T>
size_t CumsumKernel<T>::plan(const wd::Call&) const {
  return wd::scanScratch(wd::Total<T>{}, x);
}

template <typename T>
void CumsumKernel<T>::run(const wd::Call& call) const {
  wd::scan(call, wd::Total<T>{}, out, x);
}
