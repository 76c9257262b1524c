#include <kernels/formatRows.hpp>

#include "column.hpp"
#include "output.hpp"
#include "spell.hpp"

struct Style {
  bool isJson, isArray;
};

namespace {

using Spell = char* (*)(char* to, const Column& column, int64_t index, Style style);

// What JSON has no literal for is a string there.
char* quoteInJson(char* to, Style style) { return put(to, style.isJson ? "\"" : ""); }

char* spellBool(char* to, const Column& column, int64_t index, Style) {
  return put(to, column.at<uint8_t>(index) ? "true" : "false");
}

template <typename T>
char* spellInteger(char* to, const Column& column, int64_t index, Style style) {
  const T value = column.at<T>(index);
  if (!style.isArray || std::abs(static_cast<double>(value)) < 0x1p53) return putInteger(to, value);
  return quoteInJson(putInteger(quoteInJson(to, style), value), style);
}

template <typename T>
char* spellFloat(char* to, const Column& column, int64_t index, Style style) {
  const auto value = wd::widen(column.at<T>(index));
  if (!std::isfinite(value)) {
    const char* const name = std::isnan(value) ? "NaN" : value < 0 ? "-Infinity" : "Infinity";
    return quoteInJson(put(quoteInJson(to, style), name), style);
  }
  // Five digits tell any two 16-bit floats apart.
  if (sizeof(T) == 2) return putFloat(to, value, !style.isArray, 4);
  // A reader that goes through float64 would round this float32's shortest digits to its neighbour.
  if (sizeof(T) == 4 && std::abs(value) == 7.038531e-26f) return putFloat(to, value, false, 8);
  return putFloat(to, value, !style.isArray);
}

template <size_t kWords>
char* spellDecimal(char* to, const Column& column, int64_t index, Style) {
  return putDecimal(to, column.at<std::array<uint64_t, kWords>>(index), column.scale, column.zeros);
}

char* spellTime(char* to, const Column& column, int64_t index, Style style) {
  const int64_t ticks = column.width == 4 ? column.at<int32_t>(index) : column.at<int64_t>(index);
  to = quoteInJson(to, style);
  to = column.kind == kDate   ? putDate(to, ticks)
       : column.kind == kTime ? putTime(to, ticks, column.scale)
                              : putTimestamp(to, ticks, column.scale);
  return quoteInJson(put(to, column.kind == kUtc ? "Z" : ""), style);
}

Spell spellingOf(const Column& column) {
  const int64_t width = column.width;
  switch (column.kind) {
    case kBool: return spellBool;
    case kSigned:
      return withWord(width,
                      [](auto word) -> Spell { return spellInteger<std::make_signed_t<decltype(word)>>; });
    case kUnsigned: return withWord(width, [](auto word) -> Spell { return spellInteger<decltype(word)>; });
    case kFloat:
      return width == 2 ? spellFloat<wd::float16> : width == 4 ? spellFloat<float> : spellFloat<double>;
    case kBrainFloat: return spellFloat<wd::bfloat16>;
    case kDecimal: return width == 8 ? spellDecimal<1> : width == 16 ? spellDecimal<2> : spellDecimal<4>;
    default: return spellTime;
  }
}

void appendValue(Output& output, const Column& column, Spell spell, int64_t row, Style style) {
  if (column.kind == kText) {
    const std::string_view text = column.label(column.at<uint32_t>(row));
    char* const to = output.room((style.isJson ? 6 : 2) * text.size() + 2);
    return output.endAt(style.isJson ? putJsonText(to, text) : putCsvText(to, text));
  }
  if (!column.isList()) return output.endAt(spell(output.room(kLongestValue), column, row, style));
  output.endAt(put(output.room(2), style.isJson ? "[" : "\"["));
  for (int64_t item = 0; item < column.items; ++item) {
    char* const to = put(output.room(kLongestValue), item > 0 ? "," : "");
    output.endAt(spell(to, column, row * column.items + item, style));
  }
  output.endAt(put(output.room(2), style.isJson ? "]" : "]\""));
}

}  // namespace

template <typename T>
void FormatRowsKernel<T>::run(const wd::Call& call) const {
  std::vector<Column> all;
  *size.data = kBadTable;
  if (!readColumns(columns, Memory(source), rows, all)) return;
  std::vector<Spell> spellings;
  for (const Column& column : all) spellings.push_back(spellingOf(column));
  const Style style{isJson, isArray};
  const std::vector<char> forNull(nullCell.begin(), nullCell.end()), forEnd(lineEnd.begin(), lineEnd.end());

  constexpr int64_t kBytesPerTask = 32 * 1024;
  const int64_t tasks = std::min(rows, wd::divideUp(source.size + 1, kBytesPerTask));
  *size.data = joinOutputs(call, tasks, Memory(target), [&](int64_t task, Output& output) {
    const int64_t begin = rows * task / tasks, end = rows * (task + 1) / tasks;
    int64_t inLine = (firstRow + begin) % rowsPerLine;
    for (int64_t row = begin; row < end; ++row) {
      for (size_t index = 0; index < all.size(); ++index) {
        const Column& column = all[index];
        output.append(source.data + column.prefix, column.prefixBytes);
        if (column.isNull(row))
          output.append(forNull.data(), forNull.size());
        else
          appendValue(output, column, spellings[index], row, style);
      }
      if (++inLine == rowsPerLine) inLine = 0;
      if (inLine == 0)
        output.append(forEnd.data(), forEnd.size());
      else
        output.append(static_cast<char>(separator));
    }
  });
}
