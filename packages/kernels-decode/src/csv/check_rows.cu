// Finds the rows that are plainly rows of the table, and lists the others for the host to judge.
#include <kernels/checkRows.hpp>
#include <kernels/listOddRows.hpp>

#include "../compact.hpp"
#include "cell.hpp"

namespace {

using Comments = CheckRowsMarked;

struct Check {
  DEVICE_FUNCTION void operator()(int64_t index) const {
    isSure[index] = index >= totals->keptRows || isPlain(index);
  }

  DEVICE_FUNCTION bool isPlain(int64_t index) const {
    const Grid::Row row = grid.rowAt(index);
    const RowStart start = grid.starts[index], next = grid.starts[index + 1];
    if (row.count < width || next.byte - start.byte > longest) return false;
    if (next.line - start.line > 1 && hasStrayQuote(row)) return false;
    // Blanks at the end of a line make no cell.
    if (grid.delimiter.isSpaces() && isBare(grid.cell(row, width - 1))) return false;
    if (findsRemarks && hasRemark(row)) return false;
    const Cell first = grid.cell(row, 0);
    if (width == 1 ? isBare(first) || (row.count > 1 && first.isEmpty())
                   : first.isEmpty() && areEmpty(row, 1, width))
      return false;
    return areEmpty(row, 0, firstUsed) && areEmpty(row, width, row.count) &&
           (first.isQuoted || first.isEmpty() || !mayBeComment(row, first));
  }

  static DEVICE_FUNCTION bool isBare(Cell cell) { return cell.isEmpty() && !cell.isQuoted; }

  DEVICE_FUNCTION bool areEmpty(Grid::Row row, uint32_t begin, uint32_t end) const {
    while (begin < end && grid.cell(row, begin).isEmpty()) ++begin;
    return begin >= end;
  }

  // Whether text follows a closing quote.
  DEVICE_FUNCTION bool hasStrayQuote(Grid::Row row) const {
    for (uint32_t position = 0; position < row.count; ++position) {
      const Cell cell = grid.cell(row, position);
      if (!cell.isQuoted && !cell.isEmpty() && *cell.begin == '"') return true;
      for (const uint8_t* at = cell.begin; cell.isQuoted && at < cell.end; ++at) {
        if (*at == '"' && (++at == cell.end || *at != '"')) return true;
      }
    }
    return false;
  }

  DEVICE_FUNCTION bool hasRemark(Grid::Row row) const {
    for (uint32_t position = 1; position < std::min(width, row.count); ++position) {
      const Cell cell = grid.cell(row, position);
      if (!cell.isQuoted && isWord(cell.begin, cell.end, "#")) return true;
    }
    return false;
  }

  DEVICE_FUNCTION bool mayBeComment(Grid::Row row, Cell first) const {
    const uint8_t mark = *first.begin;
    if (comments == Comments::none || (mark != '#' && mark != '/' && mark != '%')) return false;
    const uint8_t *after = first.begin, *const end = grid.text + grid.size;
    while (after < end && *after == mark) ++after;
    if (mark == '/' && after - first.begin == 1) return false;
    if (after == end || spaceAt(after, end) > 0) return true;
    if (mark == '%') return false;
    if (comments == Comments::all) return true;
    if (witness < 0) return false;
    const Cell cell = grid.cell(row, witness);
    Decimal number;
    return readDecimal(cell.begin, cell.end, decimalMark, number) != cell.end;
  }

  Grid grid;
  const SplitTotals* totals;
  uint32_t width, firstUsed, longest;
  bool findsRemarks;
  Comments comments;
  int witness, decimalMark;
  uint32_t* isSure;
};

struct OddRow {
  uint32_t row, byte, line, nextByte, nextLine;
};

struct ListOdd {
  DEVICE_FUNCTION Tally weigh(int64_t row) const { return {!isSure[row], 0}; }
  DEVICE_FUNCTION void place(int64_t row, Tally before) const {
    if (before.count < most)
      odd[before.count] = {static_cast<uint32_t>(row), starts[row].byte, starts[row].line,
                           starts[row + 1].byte, starts[row + 1].line};
  }
  DEVICE_FUNCTION void finish(Tally total) const { *count = total.count; }

  const uint32_t* isSure;
  const RowStart* starts;
  OddRow* odd;
  uint64_t most;
  int64_t* count;
};

}  // namespace

template <typename T>
void CheckRowsKernel<T>::run(const wd::Call& call) const {
  const Grid grid{text.data,           ends.data, reinterpret_cast<const RowStart*>(starts.data),
                  text.size,           ends.size, isSure.size,
                  Delimiter(separator)};
  wd::forEach(wd::Workspace(call), isSure.size,
              Check{grid, reinterpret_cast<const SplitTotals*>(totals.data), static_cast<uint32_t>(width),
                    static_cast<uint32_t>(firstUsed), static_cast<uint32_t>(longest), findsRemarks, marked,
                    static_cast<int>(witness), static_cast<int>(decimalMark), isSure.data});
}

WD_DEFINE_WORK(ListOddRows, compact(work, isSure.size,
                                    ListOdd{isSure.data, reinterpret_cast<const RowStart*>(starts.data),
                                            reinterpret_cast<OddRow*>(odd.data),
                                            static_cast<uint64_t>(odd.extent(0)), count.data}))
