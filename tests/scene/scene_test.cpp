#include <catch2/generators/catch_generators.hpp>

#include <atomic>
#include <filesystem>

#include "io/toml/edit_text.hpp"
#include "pipeline/sources/frame_cache.hpp"
#include "scene/opening/inputs.hpp"
#include "scene/player.hpp"
#include "scene/registry.hpp"
#include "scene/scene_file.hpp"
#include "support/fixtures.hpp"

namespace corpuscle::test {
namespace {

struct SceneFixture {
  Edits open(const std::vector<std::string>& paths) {
    std::vector<scene::Input> inputs;
    inputs.reserve(paths.size());
    for (const std::string& path : paths) inputs.push_back({path});
    Edits edits = scene::open_inputs(scene, inputs, true, progress);
    for (const auto& item : scene.sources()) item.source->count_frames(SIZE_MAX, progress);
    return edits;
  }
  std::string as_text() const { return scene::scene_to_text(scene, scratch.path("scene.toml")); }

  Scratch scratch;
  Progress progress;
  std::unique_ptr<Backend> backend = scene::make_cpu_backend();
  scene::Scene scene{*backend, ignore_warning};
};

constexpr const char* demo_topology = "builtin:demo/lysozyme.prmtop.gz";
constexpr const char* demo_trajectory = "builtin:demo/lysozyme.xtc";

}  // namespace

TEST_CASE_METHOD(SceneFixture, "Inputs group into sources", "[scene]") {
  const std::string peptide = scratch.write("peptide.pdb", peptide_pdb);
  const std::string structure = scratch.write("a.xyz", argon_xyz(random_points(2603, 50, 1)));
  SECTION("a topology alone has no frames") {
    open({demo_topology});
    CHECK(scene.frame_count() == 0);
    open({structure});
    CHECK(scene.frame_count() == 1);
    CHECK(scene.sources().at(0).frame(0)->topology->labels("name")[0] == "N");
  }
  SECTION("trajectories replace a structure's coordinates, and follow each other") {
    open({structure, demo_trajectory, demo_trajectory});
    REQUIRE(scene.frame_count() == 300);
    const auto& source = scene.sources().at(0);
    CHECK(source.frame(157)->positions.host()[9] == source.frame(7)->positions.host()[9]);
  }
  SECTION("a second structure is a second source") {
    open({peptide, structure});
    CHECK(scene.sources().size() == 2);
    scene.apply(Edit::remove("sources.0"));
    REQUIRE(scene.layers().size() == 1);
    CHECK(scene.layers()[0].source() == 0);
  }
  SECTION("a trajectory needs its topology") {
    CHECK_THROWS_WITH(open({demo_trajectory}), ContainsSubstring("Name a topology"));
    CHECK_THROWS_WITH(open({peptide, demo_trajectory}),
                      ContainsSubstring("has 2603 atoms") && ContainsSubstring("has 11"));
    CHECK(scene.sources().empty());
  }
}

TEST_CASE_METHOD(SceneFixture, "A refused edit changes nothing", "[scene]") {
  open({"demo:protein"});
  const std::string before = as_text();
  for (const Edit& edit :
       {Edit::set("layers.0.isovalue", -1.0), Edit::set("layers.7.isovalue", 1.0),
        Edit::set("layers.0.source", int64_t{1}), Edit::set("nowhere", 1.0),
        Edit::set("sources.0.files", "missing.pdb"), Edit::add("layers", "ribbon"),
        Edit::add("layers", "cell", {{"selection", "all"}}), Edit::remove("camera")}) {
    CHECK_THROWS_AS(scene.apply(edit), Error);
    CHECK(as_text() == before);
  }
}

TEST_CASE_METHOD(SceneFixture, "Resolution moves three parameters, unless they are given too",
                 "[scene]") {
  open({"demo:protein"});
  scene.apply({Edit::Action::set, "layers.surface", "", {{"spacing", 0.5}, {"resolution", 2.0}}});
  const Settings& settings = scene.layers()[0].settings;
  CHECK(std::vector{settings.number("radius_scale"), settings.number("isovalue"),
                    settings.number("spacing")} == std::vector{2.0, 8.0, 0.5});
}

TEST_CASE_METHOD(SceneFixture, "Edits replay from their text", "[scene]") {
  Edits edits = open({scratch.write("odd \"name\", é.pdb", peptide_pdb)});
  for (const Edit& edit : {Edit::set("layers.0.selection", "name \"C.*\"\nor name O5' # \\"),
                           Edit::set("camera.target", to_value({0.1, 1e-20, -3})),
                           Edit::add("layers", "cell"), Edit::remove("layers.1")}) {
    scene.apply(edit);
    edits.push_back(edit);
  }
  const std::string wanted = as_text();
  scene.apply(Edit::clear());
  for (const Edit& edit : edits) scene.apply(io::edit_from_text(io::edit_to_text(edit)));
  CHECK(as_text() == wanted);
}

TEST_CASE_METHOD(SceneFixture, "A saved scene opens whole, also after its folder has moved",
                 "[scene]") {
  open({scratch.write("old/data/peptide.pdb", peptide_pdb)});
  scene.apply(Edit::add("layers", "surface", {{"method", "excluded"}}));
  scene.apply(Edit::set("layers.surface.resolution", 1.7));
  scene.apply(Edit::set("layers.surface.isovalue", 1.0 / 3));
  scene.apply(Edit::set("sources.0.periodic", "off"));
  scene.apply(Edit::set("camera.rotation", "10,20,30"));
  const Settings layer = scene.layers().back().settings;
  const Settings camera = scene.camera();
  scene::save_scene(scene, scratch.path("old/scene.toml"));
  std::filesystem::rename(scratch.path("old"), scratch.path("new"));

  open({scratch.path("new/scene.toml")});
  CHECK(scene.layers().back().settings == layer);
  CHECK(scene.camera() == camera);
  CHECK_FALSE(scene.sources()[0].frame(0)->cell->any_periodic());
  CHECK(scene::scene_to_text(scene, scratch.path("new/scene.toml")) ==
        scratch.read("new/scene.toml"));
}

TEST_CASE_METHOD(SceneFixture, "Every key of format 1 keeps its meaning", "[scene]") {
  scratch.write("peptide.txt", peptide_pdb);
  open({scratch.write("scene.toml", R"(format = 1
sources = [{kind = "files", files = ["peptide.txt"], formats = ["pdb"], periodic = "off", cache = 64}]
camera = {projection = "orthographic", field_of_view = 20.0, rotation = [1.0, 2.0, 3.0], target = [4.0, 5.0, 6.0], distance = 7.0}
view = {background = "#102030", occlusion = 0.25, depth_cue = 0.5}
timeline = {frame = -1, playing = false, speed = 5.0, stride = 2, repeat = "bounce"}
[[layers]]
kind = "surface"
source = 0
visible = false
selection = "protein"
colour_by = "beta"
colour = "#405060"
colour_low = 1.0
colour_high = 9.0
resolution = 2.0
radius_scale = 1.5
isovalue = 0.75
spacing = 0.5
all_altlocs = true
[[layers]]
kind = "spheres"
radius_scale = 0.5
[[layers]]
kind = "bonds"
radius = 0.25
[[layers]]
kind = "cell"
colour = "#708090"
radius = 0.125
)")});
  CHECK(scene.sources().at(0).source->first()->count() == 11);
  CHECK(scene::camera_of(scene.camera()) == scene::Camera{{4, 5, 6}, {1, 2, 3}, 7, 20, true});
  CHECK(scene::look_of(scene.view()) == scene::Look{from_hex(0x102030), 0.5F, 0.25F});
  CHECK(scene.timeline().word("repeat") == "bounce");
  CHECK(scene.layers().at(0).settings.number("isovalue") == 0.75);
  CHECK(scene.layers().at(3).settings.number("radius") == 0.125);
}

TEST_CASE_METHOD(SceneFixture, "A name that a scene file cannot hold is not saved", "[scene]") {
  open({scratch.write("caf\xe9.pdb", peptide_pdb)});
  CHECK_THROWS_WITH(scene::save_scene(scene, scratch.path("scene.toml")),
                    ContainsSubstring("UTF-8"));
  CHECK(scratch.names().size() == 1);
}

TEST_CASE_METHOD(SceneFixture, "A bad scene file is refused with its line", "[scene]") {
  const std::pair<const char*, const char*> cases[] = {
      {"format = 2", "newer"},
      {"[view]", "format = 1"},
      {"format = 1\n[veiw]", "Did you mean 'view'"},
      {"format = 1\n[view]\noclusion = 1",
       "line 3: There is no parameter 'oclusion'. Did you mean 'occlusion'"},
      {"format = 1\n[[layers]]\nkind = 'surface'\nspacing = 'wide'",
       "line 4: spacing must be a number"},
      {"format = 1\n[layers]", "[[layers]]"},
      {"format = 1\nview = ", "line 2"}};
  for (const auto& [content, cause] : cases) {
    CHECK_THROWS_WITH(open({scratch.write("a.toml", content)}), ContainsSubstring(cause));
  }
}

TEST_CASE_METHOD(SceneFixture, "Playback loops, bounces or stops", "[scene]") {
  const std::string frame = argon_xyz({vec3(0)});
  open({scratch.write("a.xyz", frame + frame + frame)});
  while (scene.sources()[0].source->is_counting()) std::this_thread::yield();
  const auto played = [&](const char* repeat) {
    scene.apply({Edit::Action::set,
                 "timeline",
                 "",
                 {{"repeat", repeat}, {"frame", int64_t{0}}, {"speed", 10.0}}});
    scene::Player player;
    std::string frames;
    for (int tick = 0; tick < 12; ++tick) {  // at twice the speed of playback
      if (const auto step = player.step(scene, 1000 + 50 * tick)) {
        scene.apply(*step);
        frames += std::to_string(scene.current_frame());
      }
    }
    return frames;
  };
  CHECK(played("loop") == "120120");
  CHECK(played("bounce") == "121012");
  CHECK(played("once") == "122");
  CHECK_FALSE(scene.timeline().toggle("playing"));
}

TEST_CASE("The frame cache's own budget grows with the frames, and a stated one does not",
          "[scene]") {
  constexpr size_t usual = 512 << 20;
  CHECK(pipeline::cache_budget(0, 1 << 20) == usual);
  CHECK(pipeline::cache_budget(1000, usual) == 1000);
  const size_t memory = make_host_device()->available();
  CHECK(pipeline::cache_budget(0, size_t{1} << 40) <= std::max(usual, memory / 4));
  CHECK(pipeline::cache_budget(0, usual) >= std::min(2 * usual, memory / 16));
}

TEST_CASE("The frame cache reads ahead, within its budget", "[scene]") {
  constexpr size_t budget = 100'000;
  std::array<std::atomic<int>, 100> reads{};
  pipeline::FrameCache cache(
      [&](size_t index) {
        ++reads[index];
        if (index == 50) fail("frame 50 is damaged");
        return Frame{.step = static_cast<int64_t>(index),
                     .positions = Array(std::vector<vec3>(1000))};
      },
      budget);
  cache.get(0, {}, 100);
  const pipeline::Cursor backward{-3};
  cache.get(0, backward, 100);
  while (reads[97] == 0) std::this_thread::yield();
  CHECK(cache.get(97, {}, 100)->step == 97);
  CHECK(reads[97] == 1);
  const pipeline::Cursor forward{1};
  for (int64_t index = 0; index < 50; ++index) {
    CHECK(cache.get(index, forward, 100)->step == index);
    CHECK(cache.bytes() <= budget);
  }
  CHECK_THROWS_WITH(cache.get(50, forward, 100), "frame 50 is damaged");
}

TEST_CASE("A frame that could not be read is read again", "[scene]") {
  std::atomic<bool> is_whole = false;
  pipeline::FrameCache cache(
      [&](size_t index) {
        if (!is_whole) fail("cut short");
        return Frame{.step = static_cast<int64_t>(index)};
      },
      1 << 20);
  const pipeline::Cursor cursor{1, GENERATE(true, false)};
  const auto get = [&] {
    FramePointer frame;
    while (!frame) frame = cache.get(3, cursor, 10);
    return frame;
  };
  CHECK_THROWS_WITH(get(), "cut short");
  is_whole = true;
  CHECK(get()->step == 3);
}

TEST_CASE("A pass over all frames leaves those of playback in the cache", "[scene]") {
  constexpr size_t count = 300;
  std::array<std::atomic<int>, count> reads{};
  const Array<vec3> megabyte(std::vector<vec3>((1 << 20) / sizeof(vec3)));
  pipeline::FrameCache cache(
      [&](size_t index) {
        ++reads[index];
        return Frame{.positions = megabyte};
      },
      128 << 20);
  for (size_t index = 0; index < 20; ++index) cache.get(index, {}, count);
  const pipeline::Cursor pass{1};
  for (size_t index = 0; index < 250; ++index) cache.get(index, pass, count);
  for (size_t index = 0; index < 20; ++index) {
    cache.get(index, {}, count);
    CHECK(reads[index] == 1);
  }
}

}  // namespace corpuscle::test
