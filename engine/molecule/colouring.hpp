#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/parameter.hpp"
#include "data/frame.hpp"
#include "data/palette.hpp"

namespace corpuscle::molecule {

struct Colouring {
  /// "element", "residue", "chain", "molecule_kind", "single", or the name of any attribute.
  std::string by = "element";
  Rgba single = 0;
  /// The numbers at the ends of the colour scale. If they are equal, the particles' own range.
  double low = 0;
  double high = 0;
  bool is_logarithmic = false;  ///< of the values' sizes
  bool is_categorical = false;  ///< for a frame's column of whole numbers, in place of a scale
  Palette scale = palette_named("viridis");
  Palette categories = palette_named("soft");
  /// Colours that replace the palette's, by label.
  std::map<std::string, Rgba, std::less<>> own;

  bool operator==(const Colouring&) const = default;
};

/// What colours mean: either labels, or a scale.
struct ColourKey {
  static constexpr size_t most_entries = 64;

  std::string title;
  std::string by;  ///< as in the Colouring
  std::vector<std::pair<std::string, Rgba>> entries;
  /// The particles of each entry, for categories that a modifier named. Otherwise it is empty.
  std::vector<size_t> counts;
  /// The values at its ends, or their logarithms.
  std::optional<Range> ends;
  Palette scale;
  bool is_logarithmic = false;
};

/// Particles sorted into labelled kinds.
struct Kinds {
  std::vector<std::string> labels;
  std::vector<Rgba> colours;
  std::vector<uint32_t> of_chosen;
};

/// Gives nothing if the colouring is a single colour or a continuous scale.
std::optional<Kinds> sort_into_kinds(const Frame& frame, std::span<const uint32_t> chosen,
                                     const Colouring& colouring);
/// `is_used` has a flag for each kind.
ColourKey key_of(const Colouring& colouring, const Kinds& kinds = {},
                 std::span<const uint32_t> is_used = {});

/// A colour for each of the chosen particles.
std::vector<Rgba> colour_particles(const Frame& frame, std::span<const uint32_t> chosen,
                                   const Colouring& colouring, ColourKey* key = nullptr);

}  // namespace corpuscle::molecule
