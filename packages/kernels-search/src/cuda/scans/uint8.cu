#include "../scan.cuh"

INSTANTIATE_SCAN(uint8_t);
