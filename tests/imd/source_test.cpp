// A scene that watches and steers a server of the tests' own.
#include <catch2/generators/catch_generators.hpp>

#include <future>

#include "pipeline/sources/imd/imd_source.hpp"
#include "scene/movie_plan.hpp"
#include "scene/opening/inputs.hpp"
#include "scene/python_script.hpp"
#include "scene/registry.hpp"
#include "scene/scene_file.hpp"
#include "support/fake_engine.hpp"
#include "support/window_report.hpp"

namespace corpuscle::test {
namespace {

using Link = pipeline::ImdSource::Link;

struct Watching {
  void watch(const std::string& structure, int atoms, const std::vector<Assignment>& values = {}) {
    auto serving = std::async(std::launch::async, [&] { engine.start(atoms); });
    scene::open_inputs(scene, {{structure}, {engine.address()}}, true, unwatched(),
                       {{Edit::Action::set, "sources.imd", "", values}});
    serving.get();
  }
  void watch(int atoms, const std::vector<Assignment>& values = {}) {
    watch(scratch.write("argon.gro", argon_gro(atoms)), atoms, values);
  }

  void send_frames(int from, int to, int atoms) {
    const size_t wanted = job().frame_count() + to - from;
    for (int k = from; k < to; ++k) engine.send(engine.frame(k, atoms));
    REQUIRE(job().count_frames(wanted, unwatched()) == wanted);
  }

  pipeline::ImdSource& job() const { return *scene.sources()[0].imd(); }
  float x_in(size_t index) const { return job().frame(index, {})->positions.host()[0].x; }
  void await_link(Link link) const {
    REQUIRE(eventually([&] { return job().status().link == link; }));
  }

  Scratch scratch;
  FakeEngine engine;
  std::unique_ptr<Backend> backend = scene::make_cpu_backend();
  scene::Scene scene{*backend, ignore_warning};
};

}  // namespace

TEST_CASE_METHOD(Watching, "A job's frames come whole, however their bytes are torn", "[imd]") {
  engine.version = GENERATE(2, 3);
  engine.order = GENERATE(std::endian::little, std::endian::big);
  watch(3);
  for (const char byte : engine.frame(1, 3) + engine.frame(2, 3)) {
    engine.send({&byte, 1});
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  REQUIRE(job().count_frames(3, unwatched()) == 3);
  const FramePointer frame = scene.sources()[0].frame(2);
  CHECK(frame->positions.host()[2] == vec3(0.5, 6, 1));
  CHECK(frame->step == 20);
  CHECK(frame->scalars.at("temperature") == 302);
  CHECK(frame->topology->labels("name")[2] == "AR");
  CHECK(frame->cell.value().edges == glm::dmat3(20));
  // The structure's own velocities are not passed off as the job's.
  CHECK((frame->column("velo") != nullptr) == (engine.version == 3));
  CHECK(job().energies().history[2] == std::vector<double>{300, 301, 302});
  CHECK(job().status().rate == 10);
}

TEST_CASE_METHOD(Watching, "A broken link keeps its frames, and can be made again", "[imd]") {
  watch(3, {{"timeout", 0.3}});
  send_frames(1, 4, 3);
  std::string cause;
  SECTION("a close in the middle of a frame") {
    engine.send(engine.frame(4, 3).substr(0, 140));
    engine.hang_up();
    cause = "closed in the middle of a frame";
  }
  SECTION("a stall in the middle of a frame") {
    engine.send(engine.frame(4, 3).substr(0, 140));
    CHECK(engine.see_off() == std::vector{16, 0});
    cause = "stalled for 0.3 s";
  }
  SECTION("an absurd length") {
    engine.send(FakeEngine::header(2, INT32_MAX));
    CHECK(engine.see_off() == std::vector{16, 0});
    cause = "absurd length";
  }
  await_link(Link::ended);
  CHECK(job().status().is_broken);
  CHECK_THAT(job().status().ending,
             ContainsSubstring(cause) && ContainsSubstring("4 whole frames"));
  job().connect_again();
  engine.start(3, 40);
  REQUIRE(job().count_frames(5, unwatched()) == 5);
  CHECK(x_in(3) == 0.75F);
  CHECK(x_in(4) == 10);
}

TEST_CASE_METHOD(Watching, "Silence between frames ends nothing", "[imd]") {
  watch(3, {{"timeout", 0.1}});
  REQUIRE(eventually([&] { return job().status().silence_ms > 400; }));
  send_frames(1, 2, 3);
  CHECK(job().status().link == Link::attached);
}

TEST_CASE_METHOD(Watching, "A job is paused and resumed as its version has it", "[imd]") {
  engine.version = GENERATE(2, 3);
  const int resume = engine.version == 2 ? 7 : 11;
  watch(3);
  for (const bool is_paused : {true, true, false, false, true}) job().set_paused(is_paused);
  scene.apply(Edit::set("sources.0.rate", int64_t{25}));
  for (const int type : {7, resume, 7}) CHECK(engine.receive().type == type);
  const FakeEngine::Command rate = engine.receive();
  CHECK(std::pair(rate.type, rate.length) == std::pair(8, 25));
  // It is not left paused, nor waiting for a client.
  GENERATE(true, false) ? job().detach() : scene.apply(Edit::clear());
  CHECK(engine.see_off() == (engine.version == 2 ? std::vector{7, 0} : std::vector{11, 16, 0}));
}

TEST_CASE_METHOD(Watching, "A spring shares its force by mass, and follows its atoms", "[imd]") {
  engine.version = GENERATE(2, 3);
  engine.order = GENERATE(std::endian::little, std::endian::big);
  const float unit = engine.version == 2 ? 4.184F : 1;
  watch(
      scratch.write("three.extxyz",
                    "3\nLattice=\"20 0 0 0 20 0 0 0 20\" Properties=species:S:1:pos:R:3:mass:R:1\n"
                    "C 0 0 0 10\nC 0 3 0 20\nC 0 6 0 30\n"),
      3, {{"units", "namd"}});
  const auto expect = [&](const std::vector<int32_t>& atoms, const std::vector<vec3>& forces) {
    const FakeEngine::Command got = engine.receive();
    REQUIRE(got.atoms == atoms);
    for (size_t k = 0; k < forces.size(); ++k)
      CHECK(glm::distance(unit * got.forces[k], forces[k]) < 1e-5);
  };
  job().pull({{0, 2}, 0, {3, 4, 0}, 8, 100});
  expect({0, 2}, {{6, 8, 0}, {18, 24, 0}});
  // The atoms move by 2 along x, and then across the cell by 19, which is a move of -1.
  send_frames(8, 9, 3);
  expect({0, 2}, {{2, 8, 0}, {6, 24, 0}});
  send_frames(84, 85, 3);
  expect({0, 2}, {{4, 8, 0}, {12, 24, 0}});
  job().pull({{1}, 2, {0, 0, 500}, 2, 10});
  expect({0, 2}, {vec3(0), vec3(0)});
  expect({1}, {{0, 0, 20}});
  CHECK_THROWS_WITH(job().pull({{3}, 2, {1, 0, 0}, 1, 1}), ContainsSubstring("no atom 3"));
  CHECK_THROWS(job().pull({{2, 0}, 2, {1, 0, 0}, 1, 1}));
  job().pull({});
  expect({1}, {vec3(0)});
}

TEST_CASE_METHOD(Watching, "Atoms are not pulled in units that are not known", "[imd]") {
  engine.version = 2;
  watch(scratch.write("argon.xyz", argon_xyz({{0, 0, 0}, {4, 0, 0}})), 2);
  CHECK_FALSE(job().can_pull());
}

TEST_CASE_METHOD(Watching, "Recent frames stay within the cache, and a recording has all",
                 "[imd]") {
  constexpr int atoms = 2000;
  constexpr int frames = 120;
  const std::string name = GENERATE("run.dcd", "run.xtc", "run.extxyz");
  scratch.write(name, "earlier work");
  watch(atoms, {{"cache", int64_t{1}}, {"record", scratch.path(name)}});
  send_frames(1, 6, atoms);
  job().seek(5);
  send_frames(6, frames, atoms);
  // 1 MiB holds 14 frames of 72,000 bytes.
  REQUIRE(eventually([&] { return job().oldest_kept() == frames - 14; }));
  CHECK(x_in(0) == 0);
  CHECK(x_in(5) == 1.25F);
  CHECK(x_in(frames - 14) == (frames - 14) / 4.0F);
  CHECK_THROWS_WITH(x_in(6), ContainsSubstring("no longer kept"));
  scene.apply(Edit::set("timeline.frame", int64_t{6}));
  CHECK(scene.current_frame() == frames - 14);
  CHECK(scene::movie_frames(scene, unwatched()).size() == 14);

  scene.apply(Edit::clear());
  CHECK(scratch.read(name) == "earlier work");
  const std::vector<Frame> recorded = read_frames(scratch.path("run-2" + name.substr(3)));
  REQUIRE(recorded.size() == frames);
  for (int k = 0; k < frames; ++k) {
    CHECK_THAT(recorded[k].origin.x + recorded[k].positions.host()[9].x, WithinAbs(k / 4.0, 0.006));
    CHECK_THAT(recorded[k].time.value(), WithinAbs(k / 2.0, 1e-4));
  }
}

TEST_CASE_METHOD(Watching, "Frames beyond the cache are kept on disk if that is asked", "[imd]") {
  watch(2000, {{"cache", int64_t{0}}, {"keep", "all"}});
  send_frames(1, 60, 2000);
  for (int k = 59; k >= 0; --k) {
    const FramePointer frame = job().frame(k, {});
    CHECK(frame->step == int64_t{10} * k);
    CHECK(frame->positions.host()[1999] == vec3(k / 4.0, 5997, 1));
    CHECK(frame->column("forces")->values.host().back() == static_cast<float>(k));
  }
}

TEST_CASE_METHOD(Watching, "Some atoms are matched by a selection, which is suggested", "[imd]") {
  const std::string peptide = scratch.write("peptide.pdb", peptide_pdb);
  auto serving = std::async(std::launch::async, [&] {
    engine.start(3);
    return engine.see_off();
  });
  CHECK_THROWS_WITH(
      scene::open_inputs(scene, {{peptide}, {engine.address()}}, true, unwatched()),
      ContainsSubstring("it sends 3 atoms, but") && ContainsSubstring("sources.0.atoms="));
  CHECK(serving.get() == std::vector{0});
  watch(peptide, 2, {{"atoms", "protein and name CA"}});
  const Topology& topology = *job().first()->topology;
  CHECK(topology.labels("resname")[0] + topology.labels("resname")[1] == "ALAGLY");
}

TEST_CASE_METHOD(Watching, "Neither a scene file nor Undo connects or records", "[imd]") {
  const std::string recording = scratch.path("run.xtc");
  watch(3, {{"rate", int64_t{7}}});
  const scene::Scene::State before = scene.state();
  scene.apply(Edit::set("sources.0.record", recording));
  CHECK(scene.state().same_but_for_camera(before));
  const pipeline::ImdSource* same = &job();
  scene.restore(before, unwatched());
  CHECK(&job() == same);
  CHECK(job().status().recording == recording);
  CHECK_THAT(scene::scene_to_python(scene), ContainsSubstring(engine.address()));

  std::string saved = scene::scene_to_text(scene, scratch.path("job.toml"));
  scene.apply(Edit::clear());
  engine.see_off();
  saved.insert(saved.find("address"), "connect = true\nrecord = \"planted.xtc\"\n");
  scene::open_inputs(scene, {{scratch.write("job.toml", saved)}}, true, unwatched());
  CHECK(job().status().link == Link::unconnected);
  CHECK(scene.sources()[0].settings.word("record").empty());
  CHECK(job().first()->positions.size() == 3);
  CHECK_FALSE(engine.has_caller());
  CHECK_THAT(scene::scene_to_python(scene), ContainsSubstring("connect=False"));

  auto serving = std::async(std::launch::async, [&] { engine.start(3); });
  scene.apply(Edit::set("sources.0.connect", true));
  serving.get();
  CHECK(engine.receive().length == 7);
}

TEST_CASE_METHOD(Watching, "An address turns an open structure into a job, with its layers",
                 "[imd]") {
  scene::open_inputs(scene, {{scratch.write("argon.gro", argon_gro(3))}}, true, unwatched());
  scene.apply(Edit::add("layers", "labels"));
  const size_t layers = scene.layers().size();
  auto serving = std::async(std::launch::async, [&] {
    engine.start(3);
    engine.see_off();  // It serves one client at a time.
    engine.start(3, 8);
  });
  scene::open_inputs(scene, {{engine.address()}}, true, unwatched());
  CHECK(scene.layers().size() == layers);
  scene.apply(Edit::set("sources.0.units", "metal"));
  serving.get();
  CHECK(x_in(0) == 2);
}

TEST_CASE_METHOD(Watching, "A sum over a job's frames survives scrubbing", "[imd]") {
  watch(3);
  send_frames(1, 4, 3);
  scene.apply(Edit::add("modifiers", "msd"));
  for (const size_t index : {0, 2, 1}) scene.sources()[0].frame(index);
  const auto msd = scene.sources()[0].frame(3)->tables.at("msd").columns[2].values;
  REQUIRE(msd.size() == 3);
  CHECK_THAT(msd.host()[2], WithinAbs(0.75 * 0.75, 1e-5));
}

}  // namespace corpuscle::test
