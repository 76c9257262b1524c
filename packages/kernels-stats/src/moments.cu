#include <kernels/mean.hpp>
#include <kernels/variance.hpp>
#include <warpdock/mean.hpp>
#include <warpdock/skip_nan.hpp>

#include "variance.hpp"

WD_DEFINE_WORK(Mean, wd::reduce(work, wd::Mean<T>{}, out, x, axis, skipNaN))
WD_DEFINE_WORK(Variance, wd::reduce(work, Variance<T>{ddof}, out, x, axis, skipNaN))
