#pragma once

#include <memory>
#include <vector>

#include "base/edit.hpp"
#include "pipeline/layer.hpp"
#include "pipeline/source.hpp"
#include "scene/view_settings.hpp"

namespace corpuscle {

/// Sources, layers and how they are seen. The window and every command drive one of these.
///
/// Copies are cheap and share their open sources. So the window tries slow edits on a copy in the
/// background, and while that copy lives, the same edits take no time on the scene itself.
class Scene {
 public:
  /// A pixel of the renderer has a byte for the layer that it shows.
  static constexpr size_t most_layers = 255;

  struct SourceItem {
    uint64_t id;
    const SourceKind* kind;
    Settings settings;
    std::shared_ptr<Source> source;
    std::shared_ptr<const ModifierChain> chain;

    /// What layers get: the source's frame as this item's settings modify it.
    FramePointer frame(size_t index, int64_t stride, bool wait) const {
      return chain->frame(index, stride, wait);
    }
  };

  struct LayerItem {
    uint64_t id;
    const LayerKind* kind;
    Settings settings;

    size_t source() const { return settings.integer("source"); }
  };

  /// All but the timeline, and without the open sources, so that it holds no memory of theirs.
  struct State {
    std::vector<SourceItem> sources;
    std::vector<LayerItem> layers;
    Settings camera;
    Settings view;
    Settings output;

    bool same_but_for_camera(const State& other) const;
  };

  Scene(Backend& backend, Warn warn);

  /// Changes nothing if it throws. It is slow only where it opens a source.
  void apply(const Edit& edit, Progress& progress);
  void apply(const Edit& edit);

  /// Moves the timeline to a frame, and makes that the present state of each simulation.
  void renumber(size_t frame);

  State state() const;
  /// Goes back to an earlier state of this scene. Like an edit, it changes nothing if it throws.
  void restore(const State& earlier, Progress& progress);

  Backend& backend() const { return *backend_; }
  const std::vector<SourceItem>& sources() const { return sources_; }
  const std::vector<LayerItem>& layers() const { return layers_; }
  const Settings& camera() const { return camera_; }
  const Settings& view() const { return view_; }
  const Settings& timeline() const { return timeline_; }
  const Settings& output() const { return output_; }

  /// The place of the first source that is a simulation.
  std::optional<size_t> simulation() const;
  /// Of the longest source, as far as is known.
  size_t frame_count() const;
  /// The timeline's frame, within those known.
  size_t current_frame() const;

 private:
  class OpenSources;

  /// With its source and series as its settings say.
  SourceItem opened(SourceItem item, Progress& progress);
  void add(const Edit& edit, Progress& progress);
  void set(const Edit& edit, Progress& progress);
  void use_brush(const Edit& edit);
  void remove(const std::string& item);
  void check_source_of(const Settings& layer) const;

  Backend* backend_;
  std::shared_ptr<OpenSources> open_sources_;
  std::vector<SourceItem> sources_;
  std::vector<LayerItem> layers_;
  Settings camera_{camera_parameters()};
  Settings view_{view_parameters()};
  Settings timeline_{timeline_parameters()};
  Settings output_{output_parameters()};
  uint64_t next_id_ = 1;
};

}  // namespace corpuscle
