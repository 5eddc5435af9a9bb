#pragma once

#include <optional>

#include "molecule/colouring.hpp"
#include "molecule/column_colourer.hpp"
#include "molecule/selection.hpp"
#include "pipeline/labelled_values.hpp"
#include "pipeline/layer.hpp"

namespace corpuscle::pipeline {

/// Keeps a layer's Particles up to date, and does again only what a change calls for.
class ParticleChooser {
 public:
  ParticleChooser() = default;
  /// With a back end, columns that change with the frame are coloured on it.
  explicit ParticleChooser(Backend& backend) : backend_(&backend) {}

  /// Whether choose() has nothing to do that it did not also do for the frame before.
  bool is_routine(const Frame& frame, const Settings& settings) const;
  /// No particles, for a layer without a selection.
  const Particles& choose(const FramePointer& frame, const Settings& settings);

 private:
  struct Rule {
    std::shared_ptr<const Topology> topology;
    std::string selection;
    bool all_altlocs = false;
    size_t columns = 0;  ///< of the frame, to which a modifier may add one that the selection names
    bool operator==(const Rule&) const = default;
  };

  static Rule rule_of(const Frame& frame, const Settings& settings);

  Array<Rgba> colours(const Frame& frame, const molecule::Colouring& colouring);

  Backend* backend_ = nullptr;
  std::unique_ptr<molecule::ColumnColourer> colourer_;
  Rule rule_;
  std::optional<molecule::Selection> selection_;
  std::optional<molecule::Colouring> colouring_;
  std::optional<Settings> settings_;
  LabelledValues radii_;
  std::weak_ptr<const Frame> frame_;
  Particles particles_;
};

}  // namespace corpuscle::pipeline
