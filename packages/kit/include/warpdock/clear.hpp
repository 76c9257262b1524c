// Zeroes part of a workspace, whose memory starts with whatever was there before.
#pragma once

#include <warpdock/map.hpp>
#include <warpdock/workspace.hpp>

namespace wd {

// It does nothing while the workspace is planning.
template <typename Word>
void clear(const Workspace& work, Word* words, int64_t count) {
  if (!work.isPlanning()) map(work.call(), Identity{}, Output<Word>(words, &count, 1, count), Word{});
}

}  // namespace wd
