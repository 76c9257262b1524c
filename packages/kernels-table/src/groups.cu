// Both backends sort the rows by key, stably, unless a card finds few enough keys. They reduce each group
// in an order that depends only on the data and the device. So the same input gives the same bits, which
// atomic additions of floats would not.
#include <kernels/groupBy.hpp>
#include <kernels/unique.hpp>

#include "aggregates.hpp"

#if WD_CUDA
#include "cuda/aggregate.cuh"
#else
#include "cpu/groups.hpp"
#endif

template <typename T>
__attribute__((noinline)) void groupRows(wd::Workspace& work, const Grouping& grouping,
                                         const wd::Input<T>& values, void* out, GroupByOp op, bool skipsNaN) {
  if (values.size == 0) return findGroups(work, grouping);
  const int64_t width = values.size / grouping.rows;
  if (op == GroupByOp::min || op == GroupByOp::max) {
    const wd::Wanted wanted = op == GroupByOp::min ? wd::Wanted::least : wd::Wanted::greatest;
    return aggregateGroups(work, grouping, values.data, width,
                           Extremes<T>{{wanted, skipsNaN}, static_cast<T*>(out)});
  }
  const Statistic statistic = op == GroupByOp::sum    ? Statistic::sum
                              : op == GroupByOp::mean ? Statistic::mean
                                                      : Statistic::count;
  aggregateGroups(work, grouping, values.data, width, Totals<T>{out, statistic, skipsNaN});
}

WD_DEFINE_WORK(Unique, findGroups(work, Grouping(x, values.data, count.data, counts.data)))
WD_DEFINE_WORK_2(GroupBy, groupRows(work, Grouping(rowKeys, keys.data, count.data), rowValues, values.data,
                                    op, skipNaN))
