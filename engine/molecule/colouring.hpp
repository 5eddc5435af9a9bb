#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/colour.hpp"
#include "core/frame.hpp"

namespace corpuscle {

struct Colouring {
  /// "element", "residue", "chain", "single", or the name of any attribute.
  std::string by = "element";
  Rgba single = 0;
  /// The numbers at the ends of the colour scale. If they are equal, the particles' own range.
  double low = 0;
  double high = 0;
  bool is_logarithmic = false;  ///< of the values' sizes
  bool is_categorical = false;  ///< for a frame's column of whole numbers, in place of a scale

  bool varies_by_frame(const Frame& frame) const;
  bool operator==(const Colouring&) const = default;
};

/// A colour for each of the chosen particles.
std::vector<Rgba> colour_particles(const Frame& frame, std::span<const uint32_t> chosen,
                                   const Colouring& colouring);

}  // namespace corpuscle
