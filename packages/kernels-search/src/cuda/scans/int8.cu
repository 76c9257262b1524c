#include "../scan.cuh"

INSTANTIATE_SCAN(int8_t);
