#pragma once

#include <glm/vec4.hpp>

#include <memory>
#include <string>

#include "base/parameter.hpp"
#include "base/progress.hpp"
#include "compute/backend.hpp"
#include "data/frame.hpp"
#include "data/geometry.hpp"
#include "data/particle_view.hpp"
#include "molecule/colouring.hpp"
#include "pipeline/modifier_chain.hpp"
#include "pipeline/plottables.hpp"

namespace corpuscle::pipeline {

/// The particles that a layer's selection chose, with their colours.
struct Particles {
  Array<uint32_t> indices;
  Array<Rgba> colours;
  /// Changes whenever `indices`, `others` or the topology changes.
  uint64_t version = 0;
  /// The ends of the colour scale, or their logarithms, if a column of the frame gave the colours.
  std::optional<Range> scale;
  molecule::ColourKey key;
  /// The radii of all the frame's particles if the layer overrides any, and otherwise empty.
  Array<float> radii;
  /// The particles of the layer's second selection, unless it has none or that is blank.
  std::optional<Array<uint32_t>> others;

  ParticleView view(const Frame& frame, Device& device) const;
};

/// What a layer computes from. All of it stays valid until Layer::write has returned.
struct LayerInput {
  const Frame& frame;
  const Particles& particles;
  const Settings& settings;
  /// Where the frame came from, for a layer that needs others too. Null for a frame on its own.
  std::shared_ptr<const ModifierChain> chain;
  /// Whether the result must be final. Otherwise a layer may leave work running.
  bool waits = true;
  /// Whether the result is measured or saved, and so takes molecules whole. One that is drawn must
  /// lie where the other layers have the atoms.
  bool is_measured = false;
};

/// Words that are shown beside a place in the scene.
struct Label {
  dvec3 place;
  std::string words;
  double radius = 0;  ///< of what it names, which cannot hide it
};

/// How all the labels of a layer are shown.
struct LabelStyle {
  double size = 1;  ///< as a multiple of the view's text size
  std::optional<Rgba> colour;
  dvec3 offset{0};  ///< rightward, upward and toward the eye, in the source's lengths
  bool can_be_hidden = false;
  /// Spheres that no label of any layer should cover, with their radii in w.
  std::vector<glm::dvec4> keep_clear;
};

/// What a layer has to say about its result. A kind of layer may derive its own.
struct LayerReport {
  LayerReport() = default;
  LayerReport(LayerReport&&) = default;
  virtual ~LayerReport() = default;

  std::vector<std::string> notes;
  std::vector<std::string> warnings;
  /// The fraction done of any background work. While it is set, the layer is recomputed at
  /// intervals.
  std::optional<double> progress;
  std::vector<Label> labels;
  LabelStyle label_style;
  /// The measured value, in the layer's unit, if the layer measures one.
  std::optional<double> value;
};

/// Turns a frame into something to draw or save. It knows nothing of OpenGL or of threads: it is
/// called only when its input has changed, by one thread at a time, which may differ each time.
class Layer {
 public:
  virtual ~Layer() = default;

  /// The frame with whatever columns this layer adds, to be selected and coloured by.
  virtual FramePointer complete(const FramePointer& frame) { return frame; }
  /// Does the work that tells how large the result is.
  virtual Geometry compute(const LayerInput& input, Progress& progress) = 0;
  /// Writes that result, if it has any points.
  virtual void write(GeometryMemory memory) = 0;
  /// How the time that it takes grows with its settings, in any unit.
  virtual double relative_cost(const Settings& /*settings*/) const { return 1; }
  /// False if the time that its last result took says nothing of the next one's.
  virtual bool is_routine(const Frame& /*frame*/, const Settings& /*settings*/) const {
    return true;
  }
  /// What the layer has to say about its latest result, or null.
  const std::shared_ptr<LayerReport>& report() const { return report_; }
  /// The colour key of the latest result, if the layer does not use its particles' colours.
  virtual std::optional<molecule::ColourKey> own_key() const { return std::nullopt; }

 protected:
  /// Starts a new report, which replaces the previous one.
  template <class Report = LayerReport>
  Report& new_report(Report report = {}) {
    return static_cast<Report&>(*(report_ = std::make_shared<Report>(std::move(report))));
  }

 private:
  std::shared_ptr<LayerReport> report_;
};

struct LayerKind {
  std::string name;
  std::string title;
  std::string help;
  Parameters parameters;
  std::unique_ptr<Layer> (*make)(Backend&);
  /// Whether it gathers what it has seen, and so is kept while it is hidden.
  bool accumulates = false;
  /// How far from a particle it draws, in that particle's radii, for the camera to fit.
  double reach = 1;
  bool draws_cell = false;
  Plottables plottables;
  /// The name of a parameter that chooses other particles, if it has one.
  std::string second_selection;
};

template <class Kind>
std::unique_ptr<Layer> make_layer(Backend& backend) {
  return std::make_unique<Kind>(backend);
}

/// The parameters that every layer has, together with `own`.
Parameters layer_parameters(const Parameters& own);
/// As layer_parameters(), with a selection and its colouring.
Parameters particle_layer_parameters(const Parameters& own);
/// For a layer with a selection but no colouring.
Parameter altlocs_parameter();
/// For a layer whose shapes are as large as its particles.
Parameter radii_parameter();
/// Returns the parameters with the default of `name` changed.
Parameters with_initial(Parameters all, std::string_view name, Value initial);

}  // namespace corpuscle::pipeline
