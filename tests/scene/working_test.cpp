#include <algorithm>
#include <filesystem>

#include "scene/history.hpp"
#include "scene/movie_plan.hpp"
#include "scene/opening/inputs.hpp"
#include "scene/opening/lost_files.hpp"
#include "scene/registry.hpp"
#include "scene/scene_file.hpp"
#include "support/fixtures.hpp"

namespace corpuscle::test {
namespace {

struct Working {
  void open(const std::string& path) { scene::open_inputs(scene, {{path}}, true, progress); }
  void apply(const Edits& edits) {
    for (const Edit& edit : edits) scene.apply(edit);
  }
  std::string words() const { return scene::scene_to_text(scene, scratch.path("a.toml")); }

  Scratch scratch;
  Progress progress;
  std::unique_ptr<Backend> backend = scene::make_cpu_backend();
  scene::Scene scene{*backend, ignore_warning};
};

}  // namespace

TEST_CASE_METHOD(Working,
                 "Every kind of edit can be undone and redone, and history holds no source open",
                 "[scene]") {
  open(scratch.write("a.pdb", peptide_pdb));
  const std::weak_ptr<pipeline::Source> source = scene.sources()[0].source;
  scene::History history;
  history.note(scene);
  std::vector<std::string> states{words()};
  for (const Edit& edit :
       {Edit::set("layers.0.radius", 2.0), Edit::add("layers", "cartoon"),
        Edit::move("layers.cartoon", 0), Edit::set("view.look", "paper"),
        Edit::set("sources.0.whole", true), Edit::remove("layers.0"),
        Edit::add("sources", "tissue", {{"cells", "64"}}), Edit::set("sources.1.v0", "0.5"),
        Edit::set("sources.1.cells", "100"), Edit::remove("sources.0"), Edit::clear()}) {
    scene.apply(edit);
    CHECK(history.note(scene));
    states.push_back(words());
  }
  CHECK(source.expired());
  size_t place = states.size() - 1;
  for (const int way : {-1, 1, -1}) {
    while (const scene::Scene::State* state = history.neighbour(way)) {
      scene.restore(*state, progress);
      history.move(way, scene);
      CHECK_FALSE(history.note(scene));
      REQUIRE(words() == states.at(place += way));
    }
  }
  CHECK(place == 0);

  // The fit is no step, and moves in a row are one.
  for (const double distance : {10.0, 11.0, 12.0}) {
    scene.apply(Edit::set("camera.distance", distance));
    history.note(scene);
  }
  CHECK(history.neighbour(-1)->camera.number("distance") == 10);
  CHECK(history.neighbour(1) == nullptr);
}

TEST_CASE_METHOD(Working, "A scene finds all of its moved files from one, or does without",
                 "[scene]") {
  std::filesystem::create_directories(scratch.path("old/deep"));
  open(scratch.write("old/a.pdb", peptide_pdb));
  open(scratch.write("old/deep/b.xyz", argon_xyz({{0, 0, 0}})));
  scene::save_scene(scene, scratch.path("a.toml"));
  std::filesystem::rename(scratch.path("old"), scratch.path("new"));
  Edits edits = scene::read_scene(scratch.path("a.toml"), progress);
  Edits others = edits;
  const std::string lost = scene::first_lost_file(edits).value();
  CHECK(lost.ends_with("old/a.pdb"));
  scene::relocate(edits, lost, scratch.path("new/a.pdb"));
  CHECK_FALSE(scene::first_lost_file(edits));
  apply(edits);
  CHECK(scene.sources().size() == 2);

  scene::do_without(others, lost);
  scene::relocate(others, scene::first_lost_file(others).value(), scratch.path("new/deep/b.xyz"));
  apply(others);
  CHECK((scene.sources().size() == 1 && scene.layers().size() == 1 &&
         scene.layers()[0].source() == 0));
}

TEST_CASE_METHOD(Working, "A scene of a newer format is not overwritten", "[scene]") {
  const std::string newer = "# mine\r\nformat=2 # new\r\n[novelty]\r\n";
  CHECK_THROWS_WITH(scene::save_scene(scene, scratch.write("a.toml", newer)),
                    ContainsSubstring("newer"));
  CHECK(scratch.read("a.toml") == newer);
}

TEST_CASE_METHOD(Working, "A saved scene goes on from where its tuned simulation was", "[scene]") {
  apply({Edit::add("sources", "tissue", {{"cells", "64"}})});
  scene.sources()[0].frame(3);
  apply({Edit::set("sources.0.v0", "0.7"), Edit::set("timeline.frame", int64_t{6})});
  const FramePointer saved = scene.sources()[0].frame(6);
  scene::save_scene(scene, scratch.path("a.toml"));
  const FramePointer next = scene.sources()[0].frame(7);
  open(scratch.path("a.toml"));
  CHECK(scene.current_frame() == 0);
  CHECK(std::ranges::equal(scene.sources()[0].frame(0)->positions.host(), saved->positions.host()));
  CHECK(std::ranges::equal(scene.sources()[0].frame(1)->positions.host(), next->positions.host()));
}

TEST_CASE_METHOD(Working, "A movie's frames and cameras follow its settings", "[scene]") {
  std::string content;
  for (int i = 0; i < 6; ++i) content += argon_xyz({{i, 0, 0}});
  open(scratch.write("a.xyz", content));
  using Frames = std::vector<size_t>;
  CHECK(scene::movie_frames(scene, progress) == Frames{0, 1, 2, 3, 4, 5});
  apply({Edit::set("output.frames", "1::2"), Edit::set("output.frame_rate", 3.0),
         Edit::set("output.seconds", 2.0)});
  CHECK(scene::movie_frames(scene, progress) == Frames{1, 1, 3, 3, 5, 5});

  apply({Edit::set("output.motion", "turntable")});
  CHECK(glm::distance(scene::movie_camera(scene, 1, 4).orientation() * dvec3(0, 0, 1),
                      dvec3(1, 0, 0)) < 1e-12);
  apply({Edit::set("output.motion", "keyframes")});
  CHECK_THROWS_WITH(scene::movie_camera(scene, 0, 5), ContainsSubstring("two or more"));
  apply({Edit::set("output.keyframes", "0 0 0 0 0 170 10, 4 0 0 0 0 -170 40")});
  const scene::Camera middle = scene::movie_camera(scene, 2, 5);
  CHECK((middle.target == dvec3(2, 0, 0) && middle.distance == 20));
  CHECK(glm::distance(middle.orientation() * dvec3(1, 0, 0), dvec3(-1, 0, 0)) < 1e-9);
  CHECK(scene::movie_camera(scene, 4, 5).distance == 40);
}

}  // namespace corpuscle::test
