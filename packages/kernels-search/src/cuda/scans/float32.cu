#include "../scan.cuh"

INSTANTIATE_SCAN(float);
