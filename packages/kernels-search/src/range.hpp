// Where float32 arithmetic can be trusted. Outside that range the kernels compute again in float64.
#pragma once

#include <warpdock/types.hpp>

// A positive number this far from float32's limits didn't overflow, and lost nothing to underflow that
// matters.
WD_FUNCTION bool isModerate(float value) { return value >= 0x1p-100f && value <= 0x1p100f; }

// A sum of squares of float16 is always zero or moderate, unless an element isn't finite.
template <typename T>
constexpr bool kSquaresAreModerate = std::is_same_v<T, wd::float16>;
