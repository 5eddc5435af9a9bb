#pragma once

#include <memory>
#include <string>

#include "core/backend.hpp"
#include "core/frame.hpp"
#include "core/parameter.hpp"
#include "core/particle_view.hpp"
#include "core/progress.hpp"
#include "render/geometry.hpp"

namespace corpuscle {

/// The particles that a layer's selection chose, with their colours.
struct Particles {
  Array<uint32_t> indices;
  Array<Rgba> colours;
  /// Changes whenever the indices or the topology do.
  uint64_t version = 0;

  ParticleView view(const Frame& frame, Device& device) const;
};

/// All of it stays valid until Layer::write has returned.
struct LayerInput {
  const Frame& frame;
  const Particles& particles;
  const Settings& settings;
};

/// Turns a frame into something to draw or save. It knows nothing of OpenGL or of threads: it is
/// called only when its input has changed, by one thread at a time, which may differ each time.
class Layer {
 public:
  virtual ~Layer() = default;

  /// Does the work that tells how large the result is.
  virtual Geometry compute(const LayerInput& input, Progress& progress) = 0;
  /// Writes that result, if it has any points.
  virtual void write(GeometryMemory memory) = 0;
  /// How the time that it takes grows with its settings, in any unit.
  virtual double relative_cost(const Settings& /*settings*/) const { return 1; }
};

struct LayerKind {
  std::string name;
  std::string title;
  std::string help;
  Parameters parameters;
  std::unique_ptr<Layer> (*make)(Backend&);
};

template <class Kind>
std::unique_ptr<Layer> make_layer(Backend& backend) {
  return std::make_unique<Kind>(backend);
}

/// What every layer has, and then `own`.
Parameters layer_parameters(const Parameters& own);
/// The same, with a selection and its colouring.
Parameters particle_layer_parameters(const Parameters& own);

}  // namespace corpuscle
