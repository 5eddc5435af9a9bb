// What layers share that draw the same kind of shape.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "molecule/measures/secondary_structure.hpp"
#include "pipeline/layer.hpp"
#include "surface/ball_writer.hpp"
#include "surface/extruder.hpp"

namespace corpuscle::pipeline {

/// Draws a ball for each chosen particle, which the back end writes.
class BallsLayer : public Layer {
 public:
  explicit BallsLayer(Backend& backend)
      : device_(backend.device()), writer_(backend.make<surface::BallWriter>()) {}

  void write(GeometryMemory memory) override {
    writer_->write(particles_, size_, static_cast<Ball*>(memory.points));
  }

 protected:
  Device& device() const { return device_; }

  Geometry show(const ParticleView& particles, surface::BallSize size) {
    particles_ = particles;
    size_ = size;
    return {.shape = Shape::balls, .points = particles.count, .origin = particles.origin};
  }

 private:
  Device& device_;
  std::unique_ptr<surface::BallWriter> writer_;
  ParticleView particles_;
  surface::BallSize size_;
};

/// Draws a few balls and sticks.
class MarksLayer : public Layer {
 public:
  explicit MarksLayer(Backend& backend) : device_(backend.device()) {}

  void write(GeometryMemory memory) final {
    device_.copy(memory.points, marks_.balls.data(), std::span(marks_.balls).size_bytes());
    device_.copy(memory.links, marks_.sticks.data(), std::span(marks_.sticks).size_bytes());
  }

 protected:
  Geometry show(Marks marks, dvec3 origin, float dash = 0) {
    marks_ = std::move(marks);
    return {.points = marks_.balls.size(),
            .links = marks_.sticks.size(),
            .origin = origin,
            .dash = dash};
  }

 private:
  Device& device_;
  Marks marks_;
};

/// Draws extrusions, which the back end turns into a mesh.
class ExtrudedLayer : public Layer {
 public:
  explicit ExtrudedLayer(Backend& backend)
      : extruder_(backend.make<surface::Extruder>()), extrusions_(backend.device()) {}

  void write(GeometryMemory memory) final {
    extruder_->write(all_, static_cast<Vertex*>(memory.points),
                     static_cast<Triangle*>(memory.links));
  }

 protected:
  Geometry show(const std::vector<surface::Extrusion>& extrusions, uint32_t bands, dvec3 origin) {
    constexpr size_t most_triangles = 700'000'000;  // whose indices OpenGL can count
    all_ = {nullptr, extrusions.size(), bands};
    if (all_.triangles() > most_triangles)
      fail("This layer would have too many triangles. Choose fewer particles.");
    extrusions_.upload(extrusions);
    all_.extrusions = extrusions_.data();
    return {Shape::mesh, all_.vertices(), all_.triangles(), origin};
  }

 private:
  std::unique_ptr<surface::Extruder> extruder_;
  Buffer<surface::Extrusion> extrusions_;
  surface::Extrusions all_;
};

/// Any direction across a round extrusion. No axis or diagonal is parallel to the one that it uses.
inline vec3 side_of(vec3 along) {
  return glm::cross(along, vec3(0.48F, 0.6F, 0.64F));
}

/// Adds an extrusion, after a flat face if it does not start at the size at which the last ended.
inline void continue_sweeps(std::vector<surface::Extrusion>& extrusions,
                            const surface::Extrusion& next) {
  surface::Section open = next.from;
  open.size = extrusions.empty() ? vec2(0) : extrusions.back().to.size;
  if (open.size != next.from.size) extrusions.push_back({open, next.from, next.colour});
  extrusions.push_back(next);
}

/// Closes the last.
inline void end_sweeps(std::vector<surface::Extrusion>& extrusions) {
  surface::Extrusion cap{extrusions.back().to, extrusions.back().to, extrusions.back().colour};
  cap.to.size = vec2(0);
  extrusions.push_back(cap);
}

struct RibbonNode {
  vec3 place;
  std::optional<vec3> carbonyl;  ///< from its C to its O
  molecule::Structure structure;
  Rgba colour;
};

struct RibbonStyle {
  float radius;  ///< of a coil
  float width;   ///< of a helix or a strand
};

/// Adds the extrusions of an unbroken stretch of a chain, of two nodes or more.
void extrude_ribbon(std::vector<RibbonNode> nodes, RibbonStyle style,
                    std::vector<surface::Extrusion>& extrusions);

}  // namespace corpuscle::pipeline
