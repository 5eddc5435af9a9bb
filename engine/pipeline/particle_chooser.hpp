#pragma once

#include <map>
#include <optional>

#include "base/parameter.hpp"
#include "data/frame.hpp"
#include "molecule/colouring.hpp"
#include "molecule/column_colourer.hpp"
#include "molecule/selection.hpp"
#include "pipeline/layer.hpp"

namespace corpuscle::pipeline {

// Lists such as C=#404040,N=#4878e8, which give some types values of their own.

using LabelledValues = std::map<std::string, Value, std::less<>>;

/// Parses the list parameter `name`. Throws if a value is not valid for `control`.
LabelledValues labelled_values(const Settings& settings, std::string_view name, Control control);
/// The list parameter `name`, with one label's value replaced.
Value with_labelled_value(const Settings& settings, std::string_view name, const std::string& label,
                          const std::string& value);

/// Each particle's type, as text.
TextColumn type_labels(const Frame& frame);
/// The frame's radii, overridden by any given for a particle's type, or else for its element.
std::vector<float> radii_by_type(const Frame& frame, const LabelledValues& radii);

/// Keeps a layer's Particles up to date, and does again only what a change calls for.
class ParticleChooser {
 public:
  ParticleChooser() = default;
  /// With a back end, columns that change with the frame are coloured on it. A GPU also evaluates
  /// selections that change with the frame.
  explicit ParticleChooser(Backend& backend) : backend_(&backend) {}

  /// Whether choose() has nothing to do that it did not also do for the frame before.
  bool is_routine(const Frame& frame, const Settings& settings) const;
  /// No particles, for a layer without a selection.
  const Particles& choose(const FramePointer& frame, const Settings& settings,
                          std::string_view second_selection = {});

 private:
  struct Rule {
    std::shared_ptr<const Topology> topology;
    std::string selection;
    bool all_altlocs = false;
    size_t columns = 0;  ///< of the frame, to which a modifier may add one that the selection names
    bool operator==(const Rule&) const = default;
  };

  /// The kinds of all particles, from which kernels colour any that are chosen.
  struct AllKinds {
    molecule::Kinds named;
    Array<uint32_t> of_particle;
    Array<Rgba> colours;
  };

  static Rule rule_of(const Frame& frame, const Settings& settings);

  void choose_others(const FramePointer& frame, const Settings& settings, std::string_view name);
  void take_rule(const Frame& frame, const Rule& rule);
  /// Gives whether the chosen particles may have changed.
  bool select(const Frame& frame, const Rule& rule, bool is_new_rule);
  std::optional<Array<Rgba>> colours_by_kernels(const Frame& frame,
                                                const molecule::Colouring& colouring);
  Array<Rgba> colours(const Frame& frame, const molecule::Colouring& colouring);
  /// Keeps the ends of a scale that the particles set, while later frames suit them.
  void hold_scale(const Frame& frame, molecule::Colouring colouring);

  Backend* backend_ = nullptr;
  std::unique_ptr<molecule::ColumnColourer> colourer_;
  std::unique_ptr<molecule::MaskKernels> kernels_;  ///< null unless they evaluate the selection
  molecule::MaskArray later_altlocs_;               ///< empty unless the kernels must drop some
  std::optional<AllKinds> all_kinds_;
  Rule rule_;
  std::optional<molecule::Selection> selection_;
  std::optional<molecule::Colouring> colouring_;
  std::optional<Settings> settings_;
  std::optional<Range> held_scale_;  ///< as a ColourKey has its ends
  LabelledValues radii_;
  std::weak_ptr<const Frame> frame_;
  std::unique_ptr<ParticleChooser> of_others_;
  Particles particles_;
};

}  // namespace corpuscle::pipeline
