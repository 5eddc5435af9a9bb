// A scene that meets a lack of memory or of room on the disk.
#include <sys/resource.h>

#include <csignal>

#include "app/window/preferences.hpp"
#include "pipeline/simulation/simulation_source.hpp"
#include "render/gl_sink.hpp"
#include "scene/registry.hpp"
#include "scene/scene_file.hpp"
#include "support/desktop.hpp"
#include "support/drawing.hpp"
#include "support/kept_files.hpp"
#include "surface/quicksurf.hpp"

namespace corpuscle::test {
namespace {

/// While it lives, writes of this process fail beyond a size, as on a full disk.
class FullDisk {
 public:
  explicit FullDisk(size_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  FullDisk(const FullDisk&) = delete;
  FullDisk& operator=(const FullDisk&) = delete;
  ~FullDisk() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit before_{};
};

void add_bodies(scene::Scene& scene, int64_t steps_per_frame) {
  scene.apply(Edit::add(
      "sources", "gravity",
      {{"bodies", int64_t{4}}, {"softening", 0.5}, {"steps_per_frame", steps_per_frame}}));
}

}  // namespace

BACKEND_TEST_CASE_METHOD(DrawingFixture, "Layers recover from a lack of memory at any allocation",
                         "[outputs]") {
  unpack_kept_files(scratch);
  Device& device = backend->device();
  for (const char* name : {"molecule.toml", "gravity.toml", "tissue.toml", "md.toml"}) {
    INFO(name);
    for (const Edit& edit : scene::read_scene(scratch.path(name), Progress())) scene.apply(edit);
    if (!scene.simulation()) scene.sources()[0].source->count_frames(SIZE_MAX, Progress());
    view.camera = scene::camera_of(scene.camera());
    const auto picture_of = [&](scene::SceneEvaluator& own, const render::GlSink& own_sink) {
      own.update(scene, 1, true);
      own.expect_success(scene);
      return render_image(renderer, own_sink.drawables(), view, 1);
    };
    const Image wanted = picture_of(evaluator, sink);
    device.reset_peak();
    const size_t before = device.used();
    {
      render::GlSink unhindered_sink(*backend);
      scene::SceneEvaluator unhindered(*backend, unhindered_sink);
      unhindered.update(scene, 1, true);
    }
    const size_t needed = device.peak() - before;

    int failures = 0;
    for (size_t room = 64; room < needed; room += room / 3) {
      CAPTURE(room);
      {
        render::GlSink hindered_sink(*backend);
        scene::SceneEvaluator hindered(*backend, hindered_sink);
        device.set_cap(before + room);
        hindered.update(scene, 1, true);
        device.set_cap(SIZE_MAX);
        for (const scene::LayerItem& layer : scene.layers())
          failures += hindered.layers().status(layer.id)->error.empty() ? 0 : 1;
        // Any edit makes a layer try again, and this one leaves its picture as it was.
        for (size_t i = 0; i < scene.layers().size(); ++i) {
          scene.apply(Edit::set(text("layers.{}.clipped", i),
                                !scene.layers()[i].settings.toggle("clipped")));
        }
        // A source tries again at the next frame.
        if (const Value frame = scene.timeline()["frame"]; !scene.simulation()) {
          scene.apply(Edit::set("timeline.frame", int64_t{0}));
          hindered.update(scene, 1, true);
          scene.apply(Edit::set("timeline.frame", frame));
        }
        CHECK(difference(picture_of(hindered, hindered_sink), wanted) == 0);
      }
      device.reset_peak();
      CHECK(device.used() == before);
    }
    CHECK(failures > 0);
  }
}

BACKEND_TEST_CASE_METHOD(DrawingFixture,
                         "A lack of memory for sharing buffers is an error of the layers",
                         "[outputs]") {
  struct Refusing final : render::GlBridge {
    std::string_view route() const override { return "copy"; }
    void map(std::span<Mapping> /*mappings*/) override { throw OutOfMemory("no room"); }
    void unmap(std::span<const Mapping> /*mappings*/) override { FAIL("Nothing was mapped."); }
    void forget(unsigned /*buffer*/) override {}
  };
  backend->provide<render::GlBridge>(
      [](Device&) -> std::unique_ptr<render::GlBridge> { return std::make_unique<Refusing>(); });
  open(scratch.write("peptide.pdb", peptide_pdb));
  scene.apply(Edit::add("layers", "spheres"));
  render::GlSink hindered_sink(*backend);
  scene::SceneEvaluator hindered(*backend, hindered_sink);
  hindered.update(scene, 1, true);
  CHECK(hindered.layers().status(scene.layers()[0].id)->error == "no room");
}

BACKEND_TEST_CASE_METHOD(DrawingFixture, "A layer that cannot even be made has that as its error",
                         "[outputs]") {
  backend->provide<surface::QuickSurf>(
      [](Device&) -> std::unique_ptr<surface::QuickSurf> { throw OutOfMemory("no room"); });
  open(scratch.write("peptide.pdb", peptide_pdb));
  scene.apply(Edit::add("layers", "surface"));
  scene.apply(Edit::add("layers", "spheres"));
  evaluator.update(scene, 1, true);
  CHECK(evaluator.layers().status(scene.layers().rbegin()[1].id)->error == "no room");
  CHECK(evaluator.layers().status(scene.layers().back().id)->geometry.points > 0);
}

BACKEND_TEST_CASE("A simulation that lacked memory for a frame goes on as if it had not",
                  "[outputs]") {
  const auto backend = backend_under_test();
  const Scratch scratch;
  unpack_kept_files(scratch);
  Device& device = backend->device();
  for (const char* name : {"gravity.toml", "tissue.toml", "md.toml"}) {
    INFO(name);
    const auto opened = [&] {
      scene::Scene scene(*backend, ignore_warning);
      for (const Edit& edit : scene::read_scene(scratch.path(name), Progress())) scene.apply(edit);
      return scene.sources()[0].source;
    };
    device.reset_peak();
    const size_t before = device.used();
    std::vector<vec3> wanted;
    std::ranges::copy(opened()->frame(2, {})->positions.host(), std::back_inserter(wanted));
    const size_t needed = device.peak() - before;

    int failures = 0;
    for (size_t room = 0; room < needed; room += needed / 60) {
      CAPTURE(room);
      std::shared_ptr<pipeline::Source> source;
      device.reset_peak();
      device.set_cap(before + room);
      try {
        source = opened();
        source->frame(1, {});
      } catch (const OutOfMemory&) {
        ++failures;
      }
      device.set_cap(SIZE_MAX);
      if (source) CHECK(std::ranges::equal(source->frame(2, {})->positions.host(), wanted));
      source.reset();
      device.reset_peak();
      CHECK(device.used() == before);
    }
    CHECK(failures > 0);
  }
}

TEST_CASE("A full disk leaves a saved scene with its own checkpoint", "[scene][outputs]") {
  const Scratch scratch;
  const auto backend = scene::make_cpu_backend();
  scene::Scene scene(*backend, ignore_warning);
  add_bodies(scene, 1);
  for (int i = 0; i < 8; ++i) scene.apply(Edit::add("layers", "glow"));
  scene.sources()[0].frame(1);
  scene::save_scene(scene, scratch.path("a.toml"));
  const std::string saved = scratch.read("a.toml");
  const std::string checkpoint = scratch.read("a.toml.0.ckpt");
  REQUIRE(checkpoint.size() + 200 < saved.size());

  scene.sources()[0].frame(2);
  for (size_t room = 0; room < saved.size(); room += 100) {
    std::string refusal;
    try {
      const FullDisk full(room);
      scene::save_scene(scene, scratch.path("a.toml"));
    } catch (const Error& error) {
      refusal = error.what();
    }
    CHECK_THAT(refusal, ContainsSubstring("cannot be written"));
    CHECK((scratch.read("a.toml") == saved && scratch.read("a.toml.0.ckpt") == checkpoint));
    CHECK(scratch.names().size() == 2);
  }
}

TEST_CASE("A full disk leaves what the window remembers", "[outputs]") {
  const Scratch scratch;
  io::keep_state(scratch.path("window.json"), "earlier");
  for (const size_t room : {0, 10, 19999}) {
    {
      const FullDisk full(room);
      io::keep_state(scratch.path("window.json"), std::string(20000, 'x'));
    }
    CHECK(scratch.read("window.json") == "earlier");
    CHECK(scratch.names().size() == 1);
  }
}

TEST_CASE("A frame of very many steps can be saved within, and cut short", "[scene][threads]") {
  const auto backend = scene::make_cpu_backend();
  scene::Scene scene(*backend, ignore_warning);
  add_bodies(scene, 1'000'000'000);
  pipeline::SimulationSource& source = *scene.sources()[0].run;
  source.seek(1);
  int64_t step = 0;
  while (step == 0) source.with_simulation([&](pipeline::Simulation& lent) { step = lent.step(); });
  CHECK(source.status().reached == 0);
  scene.apply(Edit::set("sources.0.steps_per_frame", int64_t{1}));
  CHECK(source.frame(1, {})->index == 1);
}

TEST_CASE("A frame whose steps have become far slower can be saved within, and reset",
          "[scene][threads]") {
  constexpr int64_t steps = 1'000'000'000;
  const auto backend = scene::make_cpu_backend();
  scene::Scene scene(*backend, ignore_warning);
  // Once FIRE has found a minimum, its steps take no time.
  scene.apply(Edit::add(
      "sources", "tissue",
      {{"cells", int64_t{64}}, {"p0", 3.6}, {"dynamics", "fire"}, {"steps_per_frame", steps}}));
  pipeline::SimulationSource& source = *scene.sources()[0].run;
  REQUIRE(source.frame(2, {})->step == 2 * steps);
  scene.apply(Edit::set("sources.0.dynamics", "active"));
  source.seek(3);
  int64_t step = 2 * steps;
  while (step == 2 * steps)
    source.with_simulation([&](pipeline::Simulation& lent) { step = lent.step(); });
  CHECK(step < 3 * steps);
  CHECK(source.status().reached == 2);
  source.seek(0);
  source.wait(unwatched());
  source.with_simulation([](pipeline::Simulation& lent) { CHECK(lent.step() == 0); });
}

}  // namespace corpuscle::test
