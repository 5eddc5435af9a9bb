// Results that a modifier makes of many frames, such as a mean or a fluctuation.
#pragma once

#include "pipeline/frame_list.hpp"
#include "pipeline/modifier_chain.hpp"

namespace corpuscle::pipeline {

struct SumStart {
  const Settings& settings;
  const ModifierChain& input;  ///< the steps before the modifier
  Backend& backend;
  FramePointer first;  ///< The first frame of the sum, which every rank has.
  size_t frames = 0;   ///< How many there will be, or 0 if that is not known yet.
  Part part;
  /// Whether it is shown as it grows, so that a table with rows for each frame may be thinned.
  bool is_shown = false;
};

/// Accumulates a result over frames. They come in increasing order, each after the modifier's own
/// single-frame step.
class FrameSum {
 public:
  virtual ~FrameSum() = default;

  /// Whether each rank must see every frame, since the ranks share out the particles.
  virtual bool needs_every_frame() const { return false; }
  virtual void add(const FramePointer& frame, Progress& progress) = 0;
  /// Gives whether it needs all the frames again.
  virtual bool end_pass(Progress& /*progress*/) { return false; }
  /// Gives the first rank the sums of all.
  virtual void join(Communicator& ranks) = 0;
  /// Adds its results so far, to a frame that has the particles of the first.
  virtual void write(Frame& frame, Progress& progress) = 0;
};

/// A modifier of a scene, with the steps before it.
struct ModifierSetup {
  const ModifierKind* kind;
  Settings settings;
  ModifierChain input;
  Backend* backend;
};

/// Runs a modifier over some frames, which the ranks share. `watch` gets each of a rank's frames
/// with its own results, in the first pass. The sum has been joined.
std::unique_ptr<FrameSum> sum_frames(const ModifierSetup& setup, const FrameList& frames,
                                     bool is_shown, Communicator& ranks, Progress& progress,
                                     const std::function<void(const Frame&, FrameSum&)>& watch);

/// The modifier as a step of a chain. One that sums many frames does so in the background, and
/// gives each frame its results so far. Of a simulation, it sums the frames that pass through it.
std::unique_ptr<Modifier> make_modifier(ModifierSetup setup);

/// Sums the values element by element onto the first rank. All ranks must have the same number.
template <class T>
void add_on_first(Communicator& ranks, std::vector<T>& values) {
  if (ranks.is_alone()) return;
  std::vector<T> sums(ranks.is_first() ? values.size() : 0, T(0));
  size_t place = 0;
  ranks.funnel(
      values.size(), 1 << 20,
      [&](IndexRange piece) {
        return std::string(bytes_of<T>({&values[piece.begin], piece.size()}));
      },
      [&](std::string_view bytes) {
        std::vector<T> some;
        append_values(bytes, some);
        for (const T& each : some) sums[place++ % sums.size()] += each;
      });
  if (ranks.is_first()) values = std::move(sums);
}

/// The values of all ranks, one after another. Only the first gets them.
template <class T>
std::vector<T> joined_on_first(Communicator& ranks, const std::vector<T>& own) {
  std::vector<T> all;
  ranks.funnel(
      own.size(), 1 << 20,
      [&](IndexRange piece) { return std::string(bytes_of<T>({&own[piece.begin], piece.size()})); },
      [&](std::string_view bytes) { append_values(bytes, all); });
  return all;
}

}  // namespace corpuscle::pipeline
