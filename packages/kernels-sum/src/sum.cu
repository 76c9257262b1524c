#include <kernels/cumsum.hpp>
#include <kernels/sum.hpp>
#include <warpdock/scan.hpp>
#include <warpdock/skip_nan.hpp>
#include <warpdock/total.hpp>

WD_DEFINE_WORK(Sum, wd::reduce(work, wd::Total<T>{}, out, x, axis, skipNaN))
WD_DEFINE_WORK(Cumsum, wd::scan(work, wd::Total<T>{}, out, x, axis))
