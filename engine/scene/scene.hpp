#pragma once

#include <memory>
#include <vector>

#include "base/edit.hpp"
#include "pipeline/measurement.hpp"
#include "pipeline/simulation/simulation_source.hpp"
#include "scene/view_settings.hpp"

namespace corpuscle::pipeline {
class ImdSource;
}

namespace corpuscle::scene {

class SourceOpener;

struct SourceItem {
  uint64_t id;
  const pipeline::SourceKind* kind;
  Settings settings;
  std::shared_ptr<pipeline::Source> source;
  std::shared_ptr<pipeline::SimulationSource>
      run;  ///< the same object, if its kind is a simulation
  std::shared_ptr<const pipeline::ModifierChain> chain;

  /// What layers get: the source's frame after all its modifiers.
  FramePointer frame(size_t index) const { return chain->frame(index); }
  /// The source as an ImdSource, or null if it is of another kind.
  pipeline::ImdSource* imd() const;
  /// Whether a frame's step is that of the simulation that made it, and not only its place.
  bool counts_steps(const Frame& frame) const;
  std::span<const std::string> files() const {
    return kind->reads_files ? settings.words("files") : std::span<const std::string>();
  }
};

template <class Kind>
struct ItemOnSource {
  uint64_t id;
  const Kind* kind;
  Settings settings;

  size_t source() const { return settings.integer("source"); }
};
using ModifierItem = ItemOnSource<pipeline::ModifierKind>;
using LayerItem = ItemOnSource<pipeline::LayerKind>;

/// Sources, modifiers, layers and how they are seen. The window and every command drive one of
/// these.
///
/// Copies are cheap and share their open sources. So the window tries slow edits on a copy in the
/// background, and while that copy lives, the same edits take no time on the scene itself.
class Scene {
 public:
  /// A pixel of the renderer has a byte for the layer that it shows.
  static constexpr size_t most_layers = 255;

  /// All but the timeline and transient settings. It is without the open sources, so that it holds
  /// no memory of theirs.
  struct State {
    std::vector<SourceItem> sources;
    std::vector<ModifierItem> modifiers;
    std::vector<LayerItem> layers;
    Settings camera;
    Settings view;
    Settings output;

    bool same_but_for_camera(const State& other) const;
  };

  Scene(Backend& backend, Warn warn);

  /// Changes nothing if it throws. It is slow only where it opens a source.
  void apply(const Edit& edit, Progress& progress = unwatched());
  /// The same edit with its item named by id, so that it can wait while others come and go. One
  /// that names no item is unchanged.
  Edit by_id(Edit edit) const;

  /// Moves the timeline to a frame, and makes that the present state of each simulation.
  void renumber(size_t frame);

  State state() const;
  /// Goes back to an earlier state of this scene. Like an edit, it changes nothing if it throws.
  void restore(const State& earlier, Progress& progress);

  Backend& backend() const { return *backend_; }
  const std::vector<SourceItem>& sources() const { return sources_; }
  /// The modifiers of each source run in this order.
  const std::vector<ModifierItem>& modifiers() const { return modifiers_; }
  const std::vector<LayerItem>& layers() const { return layers_; }
  const Settings& camera() const { return camera_; }
  const Settings& view() const { return view_; }
  const Settings& timeline() const { return timeline_; }
  const Settings& output() const { return output_; }

  /// The default settings of a kind of modifier or layer, adapted to the source at a place.
  template <class Kind>
  Settings defaults_of(const Kind& kind, size_t source) const {
    pipeline::Units units = sources_[source].source->units();
    return assigned(Settings(kind.parameters, units.typical_spacing),
                    units.layer_defaults[kind.name]);
  }
  /// What the modifiers that are on, and the visible layers, are to plot.
  std::vector<pipeline::Plotted> plotted() const;
  /// The place of the first source that is a simulation.
  std::optional<size_t> simulation() const;
  /// The job whose frames the timeline follows: the first that has any, unless a simulation leads.
  /// It is null if there is none.
  pipeline::ImdSource* followed_job() const;
  /// Whether a source shows its newest frame, wherever the timeline is.
  bool shows_latest(const SourceItem& item) const;
  /// The timeline's length, which is that of the longest source, as far as it is known.
  size_t frame_count() const;
  /// Sources that show only their latest frame count here too.
  bool has_several_frames() const;
  /// The timeline's frame, within those that are known and kept.
  size_t current_frame() const;
  /// The frame that a source shows. One that is shorter than the timeline stays at its last.
  size_t frame_of(const SourceItem& item) const;

 private:
  /// Makes these the scene's, with the sources and chains that their settings ask for. It changes
  /// nothing if it throws.
  void adopt(std::vector<SourceItem> sources, std::vector<ModifierItem> modifiers,
             Progress& progress);
  void add(const Edit& edit, Progress& progress);
  void set(const Edit& edit, Progress& progress);
  void use_brush(const Edit& edit);
  void remove(const std::string& item, Progress& progress);
  void move(const Edit& edit, Progress& progress);
  /// `what` is "layer" or "modifier".
  const SourceItem& source_of(const Settings& settings, std::string_view what) const;

  Backend* backend_;
  std::shared_ptr<SourceOpener> opener_;
  std::vector<SourceItem> sources_;
  std::vector<ModifierItem> modifiers_;
  std::vector<LayerItem> layers_;
  Settings camera_{camera_parameters()};
  Settings view_{view_parameters()};
  Settings timeline_{timeline_parameters()};
  Settings output_{output_parameters()};
  uint64_t next_id_ = 1;
};

}  // namespace corpuscle::scene
