// The kernels that only read their input in another order. All dtypes of one width share their code.
#include <kernels/slice.hpp>
#include <kernels/transpose.hpp>
#include <warpdock/transpose.hpp>

template <typename T>
void TransposeKernel<T>::run(const wd::Call& call) const {
  std::vector<int64_t> reversed;
  for (int axis = x.ndim - 1; axis >= 0; --axis) reversed.push_back(axis);
  wd::transpose(call, out.data, x, axes.value_or(reversed));
}

template <typename T>
void SliceKernel<T>::run(const wd::Call& call) const {
  using Word = wd::BitsOf<T>;
  const wd::Axes axes(x, axis);
  // The result isn't empty, so the first position is within the axis.
  const int64_t given = begin.value_or(step > 0 ? 0 : -1), count = out.extent(axis);
  const int64_t first = std::clamp<int64_t>(given < 0 ? given + axes.length : given, 0, axes.length - 1);
  wd::Strided<Word> source{x.template as<const Word>().data, x.size, first * axes.inner, {}};
  source.strides.addOuterAxis(axes.inner, 1);
  if (count > 1) source.strides.addOuterAxis(count, step * axes.inner);
  source.strides.addOuterAxis(axes.outer, axes.length * axes.inner);
  wd::map(call, wd::Identity{}, out.template as<Word>(), source);
}
