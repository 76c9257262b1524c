// The widest tiles, for cards of compute capability 9.0.
#include "tiles.cuh"

template <typename T>
__global__ void __launch_bounds__(wd::WarpgroupShape::kThreads, kWarpgroupBlocks<T>)
    scanWarpgroupTiles(const __grid_constant__ Pass<T> pass, TileGrid grid, Splits<T> splits, int stages) {
  scanOwnTiles<T, wd::WarpgroupShape, false>(pass, grid, splits, stages);
}

template <typename T>
void launchWarpgroupTiles(const wd::Workspace& work, wd::Grid blocks, const Pass<T>& pass, TileGrid grid,
                          Splits<T> splits, int stages) {
  work.launchEarly(blocks, scanWarpgroupTiles<T>, pass, grid, splits, stages);
}

#define INSTANTIATE(T) \
  template void launchWarpgroupTiles(const wd::Workspace&, wd::Grid, const Pass<T>&, TileGrid, Splits<T>, int)
INSTANTIATE(float);
INSTANTIATE(wd::float16);
INSTANTIATE(wd::bfloat16);
INSTANTIATE(int8_t);
