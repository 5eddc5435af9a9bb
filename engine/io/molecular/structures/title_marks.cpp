#include "io/molecular/structures/title_marks.hpp"

#include "base/error.hpp"
#include "base/strings.hpp"

namespace corpuscle::io {
namespace {

/// The word after a mark such as " t=", or nothing.
std::string_view word_after(std::string_view title, std::string_view mark) {
  const size_t at = title.find(mark);
  const std::string_view rest =
      at == std::string_view::npos ? "" : trim(title.substr(at + mark.size()));
  return rest.substr(0, rest.find(' '));
}

}  // namespace

std::string periodicity_mark(const std::optional<Cell>& cell) {
  if (!cell || glm::all(cell->periodic)) return "";
  std::string mark = " pbc= ";
  for (int axis = 0; axis < 3; ++axis) mark += cell->periodic[axis] ? 'T' : 'F';
  return mark;
}

std::optional<glm::bvec3> read_periodicity_mark(std::string_view title) {
  const std::string_view flags = word_after(title, " pbc=");
  if (flags.size() != 3 || flags.find_first_not_of("TF") != std::string_view::npos)
    return std::nullopt;
  return glm::bvec3(flags[0] == 'T', flags[1] == 'T', flags[2] == 'T');
}

std::string title_of(const Frame& frame) {
  return text("Written by Corpuscle{}{} step= {}", periodicity_mark(frame.cell),
              frame.time ? text(" t= {:.10g}", *frame.time) : "", frame.step);
}

void read_title(std::string_view title, Frame& frame) {
  if (const auto time = parse_number(word_after(title, " t="))) frame.time = time;
  if (const auto step = parse_integer(word_after(title, "step="))) frame.step = *step;
  if (const auto periodic = read_periodicity_mark(title); periodic && frame.cell)
    frame.cell->periodic = *periodic;
}

}  // namespace corpuscle::io
