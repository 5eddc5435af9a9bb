// What panels see, and what they may ask for. They change nothing themselves.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>

#include "app/window/notices.hpp"
#include "app/window/preferences.hpp"
#include "io/stream/output_file.hpp"
#include "render/gl_sink.hpp"
#include "render/overlays/overlay.hpp"
#include "render/picking.hpp"
#include "scene/history.hpp"
#include "scene/plots.hpp"

namespace corpuscle::app {

struct FrameTimes {
  render::Renderer::Times drawing;
  double panels_ms = 0;
  /// From one rebuilt frame to the next.
  double playback_ms = 0;
  std::string opengl;
};

/// What a running job is told, which is no edit of the scene.
enum class JobOrder { pause, resume, detach, connect_again, end };

/// A point for the camera to fly to.
struct CloseUp {
  dvec3 point;
  double spacing;  ///< The typical spacing of its source, which sets how near the camera goes.
};

/// What the user asked for in this frame.
struct UiRequests {
  Edits edits;
  Edits slow_edits;  ///< those that open a source again
  // These two go to sources, which they name by their ids.
  std::vector<std::pair<uint64_t, JobOrder>> job_orders;
  std::vector<std::pair<uint64_t, Pull>> pulls;
  std::vector<std::string> open;
  std::optional<std::string> save_scene;
  std::optional<std::string> save_image;  ///< empty for a new name in the working folder
  std::optional<glm::ivec2> centre_on;    ///< a pixel of the picture
  std::optional<CloseUp> fly_to;
  std::optional<std::pair<std::string, io::FileWriter>> save_data;
  std::optional<std::string> export_to;   ///< an image or a movie, as the scene's output says
  std::optional<std::string> found_file;  ///< in place of the lost one, or empty to do without
  std::optional<std::string> browse_for;  ///< a parameter that takes a file
  std::optional<glm::ivec2> pointer;      ///< the pixel of the picture under the pointer
  /// True to recover what a crash left, false to discard it.
  std::optional<bool> recover;
  std::optional<bool> discard_runs;  ///< True to quit without saving, false to stay open.
  int travel = 0;                    ///< -1 to undo, and 1 to redo
  bool cancel_export = false;
  bool is_mid_gesture = false;
  bool scrubbing = false;
  bool quit = false;
};

struct PlacedControl {
  std::array<float, 4> box;  ///< left, top, right and bottom, in the window
  std::string help;
};

struct PanelContext {
  const scene::Scene& scene;
  const scene::SceneEvaluator& evaluator;
  const render::GlSink& sink;
  Notices& notices;
  Task* task;
  const FrameTimes& times;
  const scene::Plots& plots;
  const scene::History& history;
  Preferences& preferences;
  const std::vector<render::Overlay>& overlays;
  std::optional<render::Pick> pointed;
  std::string lost_file;
  bool can_recover = false;
  std::optional<double> export_fraction;
  /// Whether the window would have closed, but for a run that is not saved.
  bool is_quitting = false;
  /// Whether the user sits at another machine, and so cannot drop files on the window.
  bool is_remote = false;
  UiRequests requests;
  /// By names that stay the same, such as "layers.0.isovalue" and "timeline.play".
  std::map<std::string, PlacedControl> controls;

  void set(std::string_view path, Value value) {
    requests.edits.push_back(Edit::set(path, std::move(value)));
  }
};

}  // namespace corpuscle::app
