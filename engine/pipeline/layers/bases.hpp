// Base classes for layers that draw the same kind of shape.
#pragma once

#include <span>
#include <vector>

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
  explicit ExtrudedLayer(Backend& backend) : extruder_(backend.make<surface::Extruder>()) {}

  void write(GeometryMemory memory) final {
    extruder_->write(all_, static_cast<Vertex*>(memory.points),
                     static_cast<Triangle*>(memory.links));
  }

 protected:
  /// The extrusions are in the back end's memory, and must last until they are written.
  Geometry show(std::span<const surface::Extrusion> extrusions, uint32_t bands, dvec3 origin,
                float opacity = 1) {
    constexpr size_t most_triangles = 700'000'000;  // whose indices OpenGL can count
    all_ = {extrusions.data(), extrusions.size(), bands};
    if (all_.triangles() > most_triangles)
      fail("This layer would have too many triangles. Choose fewer particles.");
    return Geometry::of_mesh(all_.vertices(), all_.triangles(), origin, opacity);
  }

 private:
  std::unique_ptr<surface::Extruder> extruder_;

  surface::Extrusions all_;
};

}  // namespace corpuscle::pipeline
