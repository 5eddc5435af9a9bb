#pragma once

#include <map>
#include <memory>
#include <string>

#include "base/error.hpp"
#include "base/parameter.hpp"
#include "base/progress.hpp"
#include "compute/backend.hpp"
#include "data/frame.hpp"
#include "data/pull.hpp"

namespace corpuscle::pipeline {

/// A system of bodies has this many typical spacings in its half-mass radius, about as a protein
/// has.
constexpr double spacings_in_a_system = 25;

/// The typical spacing of a Lennard-Jones fluid. An atom's radius is then as many spacings as a
/// carbon's is ångströms.
constexpr double spacing_in_sigmas = 0.3;

/// What particles are, where a model could simulate them.
enum class Matter { other, bodies, cells, fluid };

struct Units {
  std::string length = "Å";
  std::string time = "ps";
  double boltzmann = 0.0019872041;  ///< energy for each unit of temperature: kcal/mol/K
  double typical_spacing = 1;       ///< what the defaults of lengths are multiples of
  Matter matter = Matter::other;
  /// Defaults that replace a layer's own for these particles, by the layer's kind.
  std::map<std::string, std::vector<Assignment>> layer_defaults;
  /// A simulation's own length, to which the ends of its sliders scale by their `length_power`.
  double natural_length = 1;
  /// What a run says about its units, as sentences. It may be empty.
  std::string summary;

  std::string name_of(Dimension dimension) const {
    if (dimension == Dimension::time) return time;
    if (dimension != Dimension::diffusion) return unit_of(dimension, length);
    return length.empty() || time.empty() ? "" : unit_of(Dimension::area, length) + "/" + time;
  }
};

/// Which frames of a source can be had.
enum class Access {
  random,      ///< any, at any time
  replayable,  ///< the next, or an earlier one by starting again
  latest,      ///< only the first and the newest, which is shown wherever the timeline is
  recent,      ///< the first and those that came lately, from a job that runs by itself
};

/// How one consumer moves through a source. Each has its own read-ahead, which its copies share.
struct Cursor {
  int64_t stride = 0;  ///< from this frame to the one that is likely to be wanted next
  bool waits = true;   ///< for a frame that is not at hand, or else gets null
  std::shared_ptr<const void> identity = std::make_shared<char>();
};

/// Yields frames. Layers cannot tell whether they come from files or from a simulation.
/// Any thread may call any function.
class Source {
 public:
  virtual ~Source() = default;

  virtual Access access() const { return Access::random; }
  const Units& units() const { return units_; }
  /// Frame 0, or a frame without positions if there are no frames. It never waits.
  const FramePointer& first() const { return first_; }

  /// The frames known so far.
  virtual size_t frame_count() const = 0;
  /// Whether frame_count() may still grow.
  virtual bool is_counting() const { return false; }
  /// Waits until `wanted` frames are known or there are no more, and gives the number known.
  virtual size_t count_frames(size_t wanted, const Progress& progress) = 0;

  /// A known frame. Throws if it cannot be read.
  virtual FramePointer frame(size_t index, const Cursor& cursor) = 0;

  /// Tells a source that makes its frames which one the timeline is at.
  virtual void seek(size_t /*index*/) {}
  /// Waits until the frame of the last seek() is made, or has failed.
  virtual void wait(Progress& /*progress*/) {}
  /// Changes when a frame that was given out is replaced, as by a stroke of the brush.
  virtual uint64_t revision() const { return 0; }
  /// Whether revision() is about to change.
  virtual bool is_changing() const { return false; }

  /// Whether its frames come from dynamics that forces can be added to.
  virtual bool can_pull() const { return false; }
  /// Replaces any earlier pull, from the next frame on.
  virtual void pull(const Pull& /*pull*/) {}

 protected:
  // A source sets these two in its constructor.
  Units units_;
  FramePointer first_;
};

struct SimulationKind;

struct SourceKind {
  std::string name;
  Parameters parameters;
  /// May be slow, and may run on any thread. It reads the parameters whose effect is `restart`.
  std::shared_ptr<Source> (*open)(const Settings&, Backend&, const Warn&, Progress&);
  /// If this is given, it makes the source in place of `open`.
  const SimulationKind* simulation = nullptr;
  /// Whether its parameter `files` lists what it reads.
  bool reads_files = false;
};

}  // namespace corpuscle::pipeline
