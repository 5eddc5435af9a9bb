// VMD's selection language. docs/reference/selections.md describes it.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "data/frame.hpp"
#include "molecule/selection/mask_kernels.hpp"

namespace corpuscle::molecule {

/// A mistake in a selection. what() quotes the selection and points at the place.
class SelectionError : public Error {
 public:
  SelectionError(std::string_view expression, size_t start, size_t length, std::string cause);

  size_t start() const { return start_; }
  size_t length() const { return length_; }
  const std::string& cause() const { return cause_; }

 private:
  size_t start_;
  size_t length_;
  std::string cause_;
};

/// 1 or 0 for each particle.
using Mask = std::vector<uint8_t>;
std::vector<uint32_t> indices_in(const Mask& mask);

/// A part of a selection, ready to run.
struct Condition {
  std::function<Mask(const Frame&)> evaluate;
  bool varies_by_frame = false;
  /// If set, it chooses only among the particles that the conditions before an 'and' have left.
  std::function<Mask(const Frame&, const Mask& candidates)> evaluate_among;
  /// If set, it gives what `evaluate` does, by a back end's kernels.
  std::function<MaskArray(const Frame&, MaskKernels&)> evaluate_by;

  /// Evaluates the condition by the kernels where it can, and otherwise on the host.
  MaskArray mask_by(const Frame& frame, MaskKernels& kernels) const {
    return evaluate_by ? evaluate_by(frame, kernels) : MaskArray(evaluate(frame));
  }
};

/// A parsed selection, for the frames of one topology. It is not for two threads at once.
class Selection {
 public:
  /// `frame` says which columns exist. Parsing is quick whatever its size. Throws SelectionError.
  Selection(std::string_view expression, const Frame& frame);

  /// The chosen particles, in increasing order. Parts that no frame changes are computed once.
  std::vector<uint32_t> evaluate(const Frame& frame) const {
    return indices_in(condition_.evaluate(frame));
  }
  bool varies_by_frame() const { return condition_.varies_by_frame; }
  /// Whether kernels can evaluate any of the parts that vary by frame.
  bool suits_kernels() const { return varies_by_frame() && condition_.evaluate_by; }
  /// Every call must have the same kernels.
  MaskArray mask_by(const Frame& frame, MaskKernels& kernels) const {
    return condition_.mask_by(frame, kernels);
  }
  bool mentions_altloc() const { return mentions_altloc_; }

 private:
  Condition condition_;
  bool mentions_altloc_ = false;
};

/// Keeps, of each residue's alternate locations, the one that comes first in the file.
void drop_later_altlocs(const Topology& topology, std::vector<uint32_t>& chosen);

/// The particles that an expression chooses in one frame.
std::vector<uint32_t> select(std::string_view expression, const Frame& frame);
/// As select(), but without later alternate locations, unless the expression names altloc.
std::vector<uint32_t> select_first_altlocs(std::string_view expression, const Frame& frame);

/// A number for each particle of a frame.
using Formula = std::function<std::vector<double>(const Frame&)>;
/// Parses an expression in the arithmetic of selections, such as `sqrt(x^2 + y^2)`. Throws
/// SelectionError.
Formula formula_of(std::string_view expression, const Frame& frame);

struct Completion {
  size_t start = 0;  ///< of the word that is being typed
  std::vector<std::string> words;
};

/// What could finish the last word of a selection: keywords and columns, or after a column of text
/// its values.
Completion complete_selection(std::string_view typed, const Frame& frame);

}  // namespace corpuscle::molecule
