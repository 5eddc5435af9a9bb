#pragma once

#include "scene/opening/inputs.hpp"
#include "support/fixtures.hpp"
#include "support/layer_run.hpp"

namespace corpuscle::test {

/// From a file to a layer's geometry, on each back end and without OpenGL.
struct LayerFixture {
  void open(const std::string& name, std::string_view content) {
    scene.apply(Edit::clear());
    scene::open_inputs(scene, {{scratch.write(name, content)}}, false, progress);
    scene.sources()[0].source->count_frames(SIZE_MAX, progress);
  }
  /// Adds a layer, and computes it for the first frame.
  Geometry compute(const std::string& kind, std::vector<Assignment> values = {}) {
    scene.apply(Edit::add("layers", kind, std::move(values)));
    run.emplace(*scene.layers().back().kind, *backend);
    return compute_frame(0);
  }
  Geometry compute_frame(size_t index) {
    const scene::SourceItem& item = scene.sources()[0];
    return run.value().compute(item.frame(index), scene.layers().back().settings, progress,
                               item.chain);
  }
  Mesh mesh(const std::string& kind, std::vector<Assignment> values = {}) {
    compute(kind, std::move(values));
    return run.value().mesh();
  }

  Scratch scratch;
  Progress progress;
  std::unique_ptr<Backend> backend = backend_under_test();
  scene::Scene scene{*backend, ignore_warning};
  std::optional<LayerRun> run;
};

}  // namespace corpuscle::test
