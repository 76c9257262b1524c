// Reductions. Each lane has a state of its own. The order depends on the shape and the program, and not on
// the number of cores.
#pragma once

#include "tasks.hpp"

class Reduction {
 public:
  Reduction(const wd::Call& call, const Arguments& arguments)
      : call_(call),
        arguments_(arguments),
        program_(arguments.program),
        length_(arguments.length),
        inner_(arguments.inner) {}

  void run() const {
    inner_ < kLanes&& length_* inner_ < 2 * kLanes ? reduceSmallSlabs() : reduceLargeSlabs();
  }

 private:
  // A register's values outside the interpreter. Each lane has room for the widest type.
  using Saved = std::vector<uint64_t>;

  static void copyLanes(void* to, const void* from, const Register& described, int64_t count) {
    std::memmove(to, from, count * described.size);
  }

  void finish(Tile& tile, int64_t first, int count) const {
    tile.fill(program_.count[0], length_);
    tile.run(program_.finish, count);
    tile.store(first, count);
  }

  // A slab is the elements of one outer index. Many small ones are computed together, and then each lane
  // gathers those of one result.
  void reduceSmallSlabs() const {
    const int64_t slab = length_ * inner_, together = kLanes / inner_;
    const int64_t grain = together * wd::divideUp(grainOf(program_), together * std::max<int64_t>(slab, 1));
    forEachRange(call_, arguments_, arguments_.outer, grain, [&](Tile& tile, int64_t begin, int64_t end) {
      std::vector<Saved> values(program_.elements.size, Saved(together * slab));
      for (int64_t outer = begin; outer < end; outer += together) {
        const int64_t slabs = std::min(together, end - outer);
        computeInto(values, tile, outer * slab, slabs * slab);
        tile.run(program_.start, kLanes);
        for (int64_t row = 0; row < length_; ++row) {
          gatherRow(tile, values, slabs, row);
          tile.run(program_.add, slabs * inner_);
        }
        finish(tile, outer * inner_, slabs * inner_);
      }
    });
  }

  void computeInto(std::vector<Saved>& values, Tile& tile, int64_t first, int64_t count) const {
    for (int64_t done = 0; done < count; done += kLanes) {
      const int lanes = std::min<int64_t>(kLanes, count - done);
      tile.compute(first + done, lanes);
      for (int index = 0; index < program_.elements.size; ++index) {
        const Register& element = program_.elements[index];
        copyLanes(reinterpret_cast<char*>(values[index].data()) + done * element.size, tile.row(element.row),
                  element, lanes);
      }
    }
  }

  void gatherRow(Tile& tile, const std::vector<Saved>& values, int64_t slabs, int64_t row) const {
    for (int index = 0; index < program_.elements.size; ++index) {
      withSize(program_.elements[index].size, [&](auto type) {
        using T = decltype(type);
        const T* const from = reinterpret_cast<const T*>(values[index].data()) + row * inner_;
        T* const to = tile.row<T>(program_.elements[index].row);
        for (int64_t column = 0; column < inner_; ++column) {
          for (int64_t slab = 0; slab < slabs; ++slab)
            to[slab * inner_ + column] = from[slab * length_ * inner_ + column];
        }
      });
    }
  }

  // A job is up to kLanes columns of one slab. With few jobs, their rows are split among several tasks.
  void reduceLargeSlabs() const {
    constexpr int64_t kEnoughTasks = 256;
    const int64_t strips = wd::divideUp(inner_, kLanes), jobs = arguments_.outer * strips;
    const int64_t elements = std::max<int64_t>(1, length_ * std::min<int64_t>(inner_, kLanes));
    const int64_t splits = std::max<int64_t>(1, std::min(kEnoughTasks / jobs, elements / grainOf(program_)));
    const auto widthOf = [&](int64_t job) {
      return std::min<int64_t>(kLanes, inner_ - job % strips * kLanes);
    };
    const auto resultOf = [&](int64_t job) { return job / strips * inner_ + job % strips * kLanes; };
    Saved partials(splits > 1 ? jobs * splits * program_.state.size * kLanes : 0);
    const auto partial = [&](int64_t task, int index) {
      return &partials[(task * program_.state.size + index) * kLanes];
    };

    forEachRange(call_, arguments_, jobs * splits, wd::divideUp(grainOf(program_), elements),
                 [&](Tile& tile, int64_t begin, int64_t end) {
                   for (int64_t task = begin; task < end; ++task) {
                     const int64_t job = task / splits, split = task % splits;
                     const int64_t top = job / strips * length_ * inner_ + job % strips * kLanes;
                     reduceRows(tile, top, length_ * split / splits, length_ * (split + 1) / splits,
                                widthOf(job));
                     if (splits == 1) finish(tile, resultOf(job), widthOf(job));
                     for (int index = 0; splits > 1 && index < program_.state.size; ++index)
                       copyLanes(partial(task, index), tile.row(program_.state[index].row),
                                 program_.state[index], kLanes);
                   }
                 });
    if (splits == 1) return;
    Tile tile(arguments_);
    for (int64_t job = 0; job < jobs; ++job) {
      tile.run(program_.start, kLanes);
      for (int64_t split = 0; split < splits; ++split)
        merge(tile, widthOf(job), [&](int index) { return partial(job * splits + split, index); });
      finish(tile, resultOf(job), widthOf(job));
    }
  }

  // Leaves the states of `width` columns in the first lanes. Narrow rows go several to a tile.
  void reduceRows(Tile& tile, int64_t top, int64_t begin, int64_t end, int width) const {
    const int together = std::max<int64_t>(1, kLanes / inner_);
    tile.run(program_.start, kLanes);
    for (int64_t row = begin; row < end; row += together) {
      const int count = std::min<int64_t>(together, end - row) * width;
      tile.compute(top + row * inner_, count);
      tile.run(program_.add, count);
    }
    for (int rows = together; rows > 1; rows = (rows + 1) / 2) {
      const int upperHalf = (rows + 1) / 2 * width;
      merge(tile, rows / 2 * width, [&](int index) {
        return tile.row<char>(program_.state[index].row) + upperHalf * program_.state[index].size;
      });
    }
  }

  // `source(index)` gives the values of each register of the other states.
  template <typename Source>
  void merge(Tile& tile, int count, Source source) const {
    for (int index = 0; index < program_.other.size; ++index)
      copyLanes(tile.row(program_.other[index].row), source(index), program_.other[index], count);
    tile.run(program_.merge, count);
  }

  const wd::Call& call_;
  const Arguments& arguments_;
  const Program& program_;
  const int64_t length_, inner_;
};
