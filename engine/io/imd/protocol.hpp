// The messages of Interactive MD, versions 2 and 3 (Stone, Gullingsrud and Schulten 2001; the
// protocol of imdclient). A header is a type and a length, both big-endian. A body is in the byte
// order of the engine, whichever side sends it.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "base/error.hpp"
#include "base/vector.hpp"
#include "compute/array.hpp"

namespace corpuscle::io::imd {

enum class Message : int32_t {
  disconnect,
  energies,
  coordinates,
  go,
  handshake,
  kill,
  applied_forces,
  pause,
  rate,
  session_info = 10,
  resume,
  time,
  box,
  velocities,
  forces,
  wait
};

/// What the engine says when it is first connected to.
struct Session {
  int version = 0;
  bool is_swapped = false;  ///< Whether its byte order differs from ours.
  /// A bit for each type of message that every frame has. Version 2 promises only coordinates.
  uint32_t parts = 0;

  static uint32_t bit(Message type) { return 1U << static_cast<int>(type); }
  bool promises(Message type) const { return (parts & bit(type)) != 0; }
};

/// What brings an engine's numbers to the program's units.
struct Scales {
  double length = 1;
  double time = 1;
  double velocity = 1;
  double force = 1;
};

constexpr std::array energy_names{"temperature",          "total_energy",    "potential_energy",
                                  "van_der_waals_energy", "coulomb_energy",  "bond_energy",
                                  "angle_energy",         "dihedral_energy", "improper_energy"};

/// One frame as it was sent, in the program's units. Energies stay in the engine's.
struct Snapshot {
  struct Head {
    std::optional<int64_t> step;
    std::optional<double> time;
    std::optional<std::array<double, 9>> box;  ///< The edges a, b and c.
    std::optional<std::array<float, energy_names.size()>> energies;
  } head;
  /// Three numbers for each atom. Positions are finite, and the other two may be empty.
  Array<float> positions;
  Array<float> velocities;
  Array<float> forces;
};

class WrongAtomCount : public Error {
 public:
  WrongAtomCount(size_t sent, size_t expected);
  size_t sent() const { return sent_; }

 private:
  size_t sent_;
};

/// Fills `bytes`, and gives how many it could before the stream ended. `is_due` says that they are
/// part of a frame or a greeting that has begun, so that they should come without a pause.
using Read = std::function<size_t(std::span<char> bytes, bool is_due)>;

// The messages of both of these are clauses, such as "it sends no coordinates".

Session read_greeting(const Read& read);
/// Nothing if the stream ends between two frames. It allocates for no more than `atoms`.
std::optional<Snapshot> read_snapshot(const Read& read, const Session& session, size_t atoms,
                                      const Scales& scales);

/// A message that has no body.
std::string header(Message type, int32_t length = 0);
/// `forces` are in the engine's unit, one for each of `atoms`.
std::string forces_message(const Session& session, std::span<const uint32_t> atoms,
                           std::span<const vec3> forces);

}  // namespace corpuscle::io::imd
