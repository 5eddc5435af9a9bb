#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "molecule/fitting/fit.hpp"
#include "molecule/periodic/whole.hpp"
#include "pipeline/source.hpp"

namespace corpuscle {

/// The parameters of the modifiers, which every kind of source has after its own.
Parameters with_modifier_parameters(Parameters own);
bool is_modifier(const Parameter& parameter);

/// A source's frames as its modifiers leave them. A series never changes: an edit makes another.
/// Any thread may call any function.
class ModifierChain {
 public:
  /// `earlier` is the series that this one replaces, if any. Throws if a modifier cannot work on
  /// this source.
  ModifierChain(std::shared_ptr<Source> source, const Settings& settings,
                const ModifierChain* earlier, Backend& backend, Progress& progress);

  /// Two series with the same revision have the same frames, so an average of one can go on with
  /// the other.
  uint64_t revision() const { return revision_; }

  Source& source() const { return *source_; }
  /// Whether any frame can be had at any time, as a simulation's cannot.
  bool is_stored() const;
  bool is_fitted() const { return fit_.has_value(); }
  const std::optional<Fit>& fit() const { return fit_; }
  /// The selection of the fit, and what that is laid over.
  const std::string& aligned_on() const { return aligned_on_; }
  const FramePointer& reference() const { return reference_; }
  /// As Source::frame. Frame 0 never waits, and exists for a topology alone too.
  FramePointer frame(size_t index, int64_t stride, bool wait) const;

  /// The shifts by which copies of a frame are drawn.
  std::vector<dvec3> images(const Frame& frame) const;

 private:
  FramePointer unsmoothed(size_t index, int64_t stride, bool wait) const;
  FramePointer read_reference(const Settings& settings, Backend& backend, Progress& progress) const;

  std::shared_ptr<Source> source_;
  std::vector<Value> recipe_;  ///< the settings on which its frames depend
  uint64_t revision_;
  std::optional<bool> periodic_;
  std::optional<WholeMolecules> whole_;
  std::string aligned_on_;
  FramePointer reference_;
  std::optional<Fit> fit_;
  ivec3 images_{1};
  size_t smoothing_ = 0;
  mutable std::mutex mutex_;
  mutable std::map<size_t, FramePointer> around_;  ///< the latest frame that was smoothed
};

}  // namespace corpuscle
