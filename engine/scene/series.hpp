#pragma once

#include <memory>
#include <optional>

#include "molecule/fit.hpp"
#include "scene/source.hpp"

namespace corpuscle {

/// The parameters of the modifiers, which every kind of source has after its own.
Parameters with_modifier_parameters(Parameters own);

/// A source's frames as its modifiers leave them. A series never changes, so a layer that averages
/// starts again when it is given another. Any thread may call any function.
class Series {
 public:
  /// Throws if a modifier cannot work on this source.
  Series(std::shared_ptr<Source> source, const Settings& settings, Backend& backend,
         Progress& progress);

  Source& source() const { return *source_; }
  /// Whether any frame can be had at any time, as a simulation's cannot.
  bool is_stored() const;
  bool is_fitted() const { return fit_.has_value(); }
  /// As Source::frame. Frame 0 never waits, and exists for a topology alone too.
  FramePointer frame(size_t index, int64_t stride, bool wait) const;

 private:
  FramePointer reference(const Settings& settings, Backend& backend, Progress& progress) const;

  std::shared_ptr<Source> source_;
  std::optional<bool> periodic_;
  std::optional<Fit> fit_;
};

}  // namespace corpuscle
