#pragma once

#include <warpdock/select.hpp>

#include "shares.hpp"

template <typename Bits>
void selectRows(wd::Workspace& work, const Rows<Bits>& rows, const Ranking<Bits>& to) {
  withItemType(rows, [&](auto zero) {
    using Item = decltype(zero);
    forEachRow<Item>(work, rows, wd::Least<Item>::roomFor(to.kept), [=](int64_t row, Item* room) {
      wd::Least<Item> least(room, to.kept);
      for (int64_t i = 0; i < rows.length; ++i)
        least.offer(Ranked<Item>::of(rows.order.keyOf(rows.row(row)[i]), i));
      const Item* best = least.sorted();
      for (int64_t rank = 0; rank < to.kept; ++rank)
        to.put(rows, row, rank, Ranked<Item>::indexOf(best[rank]));
    });
  });
}
