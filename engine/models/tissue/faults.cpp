#include "tissue/faults.hpp"

#include <algorithm>

#include "base/strings.hpp"

namespace corpuscle::tissue {

void check_box(const TissueBox& box, size_t cells) {
  if (cells > max_cells)
    throw BadCells(text("there are {} cells, and the limit is {}.", with_commas(cells),
                        with_commas(max_cells)));
  if (cells < 7)
    throw BadCells(
        text("there are too few cells for the box: {} cannot each have six others as neighbours.",
             cells));
  const double size = box.size() / static_cast<double>(cells);
  if (!(size > 1e-10) || size >= 1e10) {
    throw BadCells(
        text("a cell's mean {} is {:g}. Use a unit of length in which it is from 1e-10 to 1e10.",
             box.is_flat() ? "area" : "volume", size));
  }
  const dvec3 sides(box.sides.x, box.sides.y, box.is_flat() ? box.sides.y : box.sides.z);
  const double longest = std::max({sides.x, sides.y, sides.z});
  const double shortest = std::min({sides.x, sides.y, sides.z});
  if (const uint64_t most = box.is_flat() ? 100'000 : 1000;
      longest > static_cast<double>(most) * shortest) {
    throw BadCells(text("one side of the box is {:g}, which is over {} times another of {:g}.",
                        longest, with_commas(most), shortest));
  }
}

void refuse_step(const MoveLimits& limits, std::string_view points, float longest_move) {
  throw StepTooLarge(limits.is_not_finite != 0
                         ? "a move is no longer finite"
                         : text("over a tenth of the {} would move more than {:.2g} in one step",
                                points, longest_move));
}

void refuse_cells(TessellationFault::Kind kind, uint32_t cell, uint32_t other, dvec2 box,
                  size_t cells) {
  if (kind == TessellationFault::duplicate) {
    throw BadCells(
        text("cells {} and {}, counted from 0, are duplicates: they lie within {:.1g} of each "
             "other. Remove one.",
             std::min(cell, other), std::max(cell, other), std::max(box.x, box.y) * 0x1p-32));
  }
  if (kind == TessellationFault::crowded) {
    throw BadCells(
        text("over {} cells crowd around cell {}, counted from 0, within the mean area of one "
             "cell. The box is too large for them, so make it smaller.",
             with_commas(most_in_a_bin), cell));
  }
  throw BadCells(
      text("there are too few cells for the box: of {} in {:g} by {:g}, cell {}, counted from 0, "
           "borders a gap that reaches "
           "half way across. Add cells, or make the box smaller.",
           with_commas(cells), box.x, box.y, cell));
}

}  // namespace corpuscle::tissue
