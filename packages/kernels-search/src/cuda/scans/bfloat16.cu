#include "../scan.cuh"

INSTANTIATE_SCAN(wd::bfloat16);
