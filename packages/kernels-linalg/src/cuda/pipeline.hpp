// Products of 16-bit floats on cards of compute capability 9.0, which pipeline.cu computes.
#pragma once

#include "../product.hpp"

template <typename T>
bool suitsPipeline(const wd_device& device, const Product<T>& product);

template <typename T>
void multiplyInPipeline(wd::Workspace& work, Product<T>& product);
