#include "tissue/faults.hpp"

#include <algorithm>

#include "base/strings.hpp"

namespace corpuscle::tissue {

void check_box(dvec2 box, size_t cells) {
  if (cells > max_cells)
    throw BadCells(text("there are {} cells, and the limit is {}.", with_commas(cells),
                        with_commas(max_cells)));
  if (cells < 7)
    throw BadCells(
        text("there are too few cells for the box: {} cannot each have six others as neighbours.",
             cells));
  const double area = box.x * box.y / static_cast<double>(cells);
  if (!(area > 1e-10) || area >= 1e10) {
    throw BadCells(
        text("a cell's mean area is {:g}. Use a unit of length in which it is from 1e-10 to 1e10.",
             area));
  }
  if (std::max(box.x, box.y) > 1e5 * std::min(box.x, box.y)) {
    throw BadCells(
        text("one side of the box of {:g} by {:g} is over 100,000 times the other.", box.x, box.y));
  }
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
        text("over {} cells crowd around cell {}, counted from 0, within the mean area of one. The "
             "box is too large for them.",
             with_commas(most_in_a_bin), cell));
  }
  throw BadCells(
      text("there are too few cells for the box: of {} in {:g} by {:g}, cell {}, counted from 0, "
           "borders a gap that reaches "
           "half way across. Add cells, or make the box smaller.",
           with_commas(cells), box.x, box.y, cell));
}

}  // namespace corpuscle::tissue
