// A touch of the brush on a running simulation.
#pragma once

#include "base/edit.hpp"

namespace corpuscle::pipeline {

struct BrushTool {
  /// While the button is down: it acts all along the way, at intervals, or on what it first took.
  enum class Gesture { sweeps, dabs, carries };

  std::string name;
  std::string help;
  Gesture gesture = Gesture::sweeps;
  bool takes_type = false;
};

struct Stroke {
  /// Only a tool that carries has all three.
  enum class Phase { press, move, release };

  std::string tool;
  Phase phase = Phase::press;
  dvec3 at{0};  ///< The brush's place, or for a move its displacement.
  double radius = 0;
  int64_t type = 0;
};

Edit stroke_edit(size_t source, const Stroke& stroke);
/// Throws if its values are not allowed.
Stroke stroke_of(const Edit& edit);

}  // namespace corpuscle::pipeline
