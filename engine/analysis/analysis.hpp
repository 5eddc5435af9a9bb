// What the modifiers that analyse a selection of particles share.
#pragma once

#include "analysis/results.hpp"
#include "pipeline/frame_sum.hpp"
#include "pipeline/particle_chooser.hpp"

namespace corpuscle::analysis {

/// The particles that one of a modifier's selections chooses in each frame.
class Chooser {
 public:
  Chooser(const Settings& settings, Backend& backend, std::string_view parameter = "selection");

  /// The indices last until the next call. Throws for a topology without positions.
  const Array<uint32_t>& choose(const FramePointer& frame);

 private:
  Settings settings_;
  pipeline::ParticleChooser chooser_;
};

class Analysis : public pipeline::Modifier {
 public:
  Analysis(const Settings& own, pipeline::ModifierChain before, Backend& backend)
      : settings(own), input(std::move(before)), workspace(backend), chooser_(own, backend) {}

  void apply(std::span<const FramePointer> inputs, Frame& frame, Progress& progress) final;

 protected:
  /// Adds its results to the frame. Particles that are not chosen get 0 in its columns.
  virtual void analyse(Frame& frame, const Array<uint32_t>& chosen, Progress& progress) = 0;

  /// The frame that is being analysed, as it came.
  const FramePointer& present() const { return *present_; }
  /// Waits for another frame of the input.
  FramePointer input_frame(size_t index, Progress& progress) const;
  /// The first minimum of g(r) in the source's first frame that encloses at least
  /// `fewest_neighbours` on average. It is found once.
  double first_shell(double fewest_neighbours, Progress& progress);

  const Settings settings;
  const pipeline::ModifierChain input;
  Workspace workspace;

 private:
  Chooser chooser_;
  const FramePointer* present_ = nullptr;
  std::optional<double> first_shell_;
};

template <class Kind>
std::unique_ptr<pipeline::Modifier> make_analysis(const Settings& settings,
                                                  const pipeline::ModifierChain& input,
                                                  Backend& backend) {
  return std::make_unique<Kind>(settings, input, backend);
}

template <class Sum>
std::unique_ptr<pipeline::FrameSum> start_sum(const pipeline::SumStart& start) {
  return std::make_unique<Sum>(start);
}

/// The parameters that every analysis has, around its own. The first of its scalars is plotted by
/// default, unless it can sum frames, for then its table says more.
Parameters analysis_parameters(const Parameters& own, const pipeline::Plottables& plottables);
/// A length parameter whose default of 0 means automatic.
Parameter optional_length(std::string name, Range usual, std::string help, Parameter rest = {});
/// The parameter `frames`, for an analysis that has results only over many frames.
Parameter summed_frames_parameter();
/// The parameters `over_frames` and `frames`, for an analysis that also has results for a single
/// frame. `help` is that of `over_frames`.
Parameters over_frames_parameters(bool initial, std::string help);

}  // namespace corpuscle::analysis
