#pragma once

#include <string>

#include "data/frame.hpp"
#include "molecule/chemistry/backbone.hpp"

namespace corpuscle::molecule {

/// DSSP's H, G and I are helix, and its E and B are strand.
enum class Structure : uint8_t { coil, helix, strand };

constexpr Structure structure_of(char letter) {
  return letter == 'E' || letter == 'B'   ? Structure::strand
         : letter == 'T' || letter == 'C' ? Structure::coil
                                          : Structure::helix;
}

/// Finds secondary structure by the hydrogen bonds of the backbone (Kabsch and Sander 1983).
class Dssp {
 public:
  virtual ~Dssp() = default;
  /// H, G, I, E, B, T or C for each monomer of the frame, as find_monomers() lists them.
  virtual Array<char> letters(const Frame& frame) = 0;
  /// Each atom's Structure, as the values of a column.
  virtual Array<float> structures(const Frame& frame) = 0;
};

/// Dssp::letters() on the host, for a single frame.
std::string dssp_letters(const Frame& frame);

}  // namespace corpuscle::molecule
