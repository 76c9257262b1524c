#include "../scan.cuh"

INSTANTIATE_SCAN(wd::float16);
