#include <kernels/mean.hpp>
#include <kernels/variance.hpp>
#include <warpdock/reduce.hpp>

#include "mean.hpp"
#include "variance.hpp"

WD_DEFINE_REDUCTION(Mean, Mean<T>{})
WD_DEFINE_REDUCTION(Variance, Variance<T>{ddof})
