#pragma once

#include "base/error.hpp"
#include "tissue/cell_laws.hpp"
#include "tissue/delaunay.hpp"

namespace corpuscle::tissue {

/// The most cells. Their rings are found by 32-bit places.
constexpr size_t max_cells = 100'000'000;
/// The most cells that may lie within the mean area of one cell.
constexpr uint32_t most_in_a_bin = 4096;

/// These points have no tessellation. The message is a clause, to follow a file's name.
class BadCells : public Error {
 public:
  using Error::Error;
};

/// Cells are moving further than a step can follow.
class StepTooLarge : public Error {
 public:
  using Error::Error;
};

/// Throws BadCells unless a box of this size can hold so many cells.
void check_box(const TissueBox& box, size_t cells);
/// Throws StepTooLarge. `points` names what moves.
[[noreturn]] void refuse_step(const MoveLimits& limits, std::string_view points,
                              float longest_move);
/// Throws BadCells for a fault of the tessellation. `cell` and `other` are indices in the input.
[[noreturn]] void refuse_cells(TessellationFault::Kind kind, uint32_t cell, uint32_t other,
                               dvec2 box, size_t cells);

}  // namespace corpuscle::tissue
