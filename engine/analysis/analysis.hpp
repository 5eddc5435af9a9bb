// What the modifiers that analyse a selection of particles share.
#pragma once

#include "pipeline/modifier.hpp"
#include "pipeline/particle_chooser.hpp"

namespace corpuscle::analysis {

class Analysis : public pipeline::Modifier {
 public:
  explicit Analysis(Settings settings) : settings_(std::move(settings)) {}

  void apply(std::span<const FramePointer> inputs, Frame& frame, Progress& progress) final;

 protected:
  /// Adds its results to the frame. Particles that are not chosen get 0 in its columns.
  virtual void analyse(Frame& frame, const Array<uint32_t>& chosen, Progress& progress) = 0;
  const Settings& settings() const { return settings_; }

 private:
  Settings settings_;
  pipeline::ParticleChooser chooser_;
};

/// The parameters that every analysis has, around its own. The first of its scalars is plotted by
/// default.
Parameters analysis_parameters(const Parameters& own, const pipeline::Plottables& plottables);

}  // namespace corpuscle::analysis
