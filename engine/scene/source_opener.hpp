#pragma once

#include <map>
#include <mutex>

#include "scene/scene.hpp"

namespace corpuscle::scene {

/// Finds a source that some copy of a scene has open with the same settings, or else opens it.
class SourceOpener {
 public:
  explicit SourceOpener(Warn warn) : warn_(std::move(warn)) {}

  /// Gives the item the source that its settings ask for, and fills in their automatic values.
  /// `before` is the item as the scene has it, or null. The item never gets a run in `taken`.
  void open(SourceItem& item, const SourceItem* before,
            std::span<const std::shared_ptr<pipeline::SimulationSource>> taken, Backend& backend,
            Progress& progress);

 private:
  struct Opened {
    std::weak_ptr<pipeline::Source> source;
    std::weak_ptr<pipeline::SimulationSource> run;
  };

  Warn warn_;
  std::mutex mutex_;
  std::map<std::vector<Value>, Opened> open_;
};

/// Throws if an edit changes a simulation's start value that would have no effect. If it restarts
/// the run, what was left to the simulation is left to it again in `settings`.
void prepare_restart(const SourceItem& item, const Edit& edit, Settings& settings);

}  // namespace corpuscle::scene
