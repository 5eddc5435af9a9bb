#include <filesystem>
#include <thread>

#include "pipeline/modifiers/source_keys.hpp"
#include "scene/opening/inputs.hpp"
#include "scene/registry.hpp"
#include "scene/source_cursor.hpp"
#include "support/fixtures.hpp"

namespace corpuscle::test {
namespace {

struct Calls {
  std::atomic<int> count = 0;
  std::atomic<std::thread::id> thread;
};

/// Multiplies the scalar "product" by a factor, and refuses 0.
class Multiply final : public pipeline::Modifier {
 public:
  Multiply(double factor, Calls& calls) : factor_(factor), calls_(calls) {}

  void apply(std::span<const FramePointer> /*inputs*/, Frame& frame,
             Progress& /*progress*/) override {
    ++calls_.count;
    calls_.thread = std::this_thread::get_id();
    if (factor_ == 0) fail("zero");
    frame.scalars.try_emplace("product", frame.index + 1).first->second *= factor_;
  }

 private:
  double factor_;
  Calls& calls_;
};

struct ChainFixture {
  ChainFixture() {
    std::string content;
    for (const float x : {0, 1, 4, 9, 16}) content += argon_xyz({{x, 0, 0}, {x, 3, 0}, {x, 0, 5}});
    Progress progress;
    scene::open_inputs(scene, {{scratch.write("a.xyz", content)}}, false, progress);
    scene.sources()[0].source->count_frames(SIZE_MAX, progress);
  }

  /// The source's own steps, and then one for each factor, with ids from 1.
  std::shared_ptr<const pipeline::ModifierChain> chain_with(const std::vector<double>& factors) {
    const scene::SourceItem& item = scene.sources()[0];
    Progress progress;
    pipeline::ModifierChain chain =
        pipeline::source_chain(item.source, item.settings, latest.get(), *backend, progress);
    for (size_t i = 0; i < factors.size(); ++i) {
      chain.append({"Multiply", {factors[i]}, i + 1}, latest.get(),
                   [&] { return std::make_unique<Multiply>(factors[i], calls[i]); });
    }
    return latest = std::make_shared<const pipeline::ModifierChain>(chain);
  }

  Scratch scratch;
  std::unique_ptr<Backend> backend = scene::make_cpu_backend();
  scene::Scene scene{*backend, ignore_warning};
  std::array<Calls, 3> calls;
  std::shared_ptr<const pipeline::ModifierChain> latest;
};

}  // namespace

TEST_CASE_METHOD(ChainFixture, "An edit runs only the steps from its own on again", "[scene]") {
  pipeline::ChainCursor cursor;
  Progress progress;
  const auto product = [&](const std::vector<double>& factors, size_t index) {
    return cursor.frame(*chain_with(factors), index, progress)->scalars.at("product");
  };
  const auto counts = [&] {
    return std::vector<int>{calls[0].count, calls[1].count, calls[2].count};
  };
  CHECK(product({2, 3, 5}, 1) == 60);
  const uint64_t revision = latest->revision();
  CHECK(product({2, 3, 5}, 1) == 60);
  CHECK(latest->revision() == revision);
  CHECK(counts() == std::vector{1, 1, 1});
  CHECK(product({2, 7, 5}, 1) == 140);
  CHECK(latest->revision() != revision);
  CHECK(counts() == std::vector{1, 2, 2});
  CHECK(product({2, 7, 5}, 2) == 210);
  CHECK(counts() == std::vector{2, 3, 3});
  CHECK(latest->through(2).frame(2)->scalars.at("product") == 42);
}

TEST_CASE_METHOD(ChainFixture, "Smoothing takes as many frames as both sides have", "[scene]") {
  scene.apply(Edit::set("sources.0.smooth", int64_t{2}));
  pipeline::ChainCursor cursor(1);
  Progress progress;
  const std::array means{0.0, 5.0 / 3, 6.0, 29.0 / 3, 16.0};
  for (const size_t index : {0, 1, 2, 3, 4, 2}) {
    const FramePointer frame = cursor.frame(*scene.sources()[0].chain, index, progress);
    CHECK(frame->index == index);
    CHECK_THAT(frame->origin.x + frame->positions.host()[0].x, WithinAbs(means[index], 1e-5));
  }
}

BACKEND_TEST_CASE("Smoothing holds no more memory after many frames than after few", "[scene]") {
  const auto backend = backend_under_test();
  const Scratch scratch;
  constexpr size_t frames = 40;
  std::vector<vec3> positions(2000);
  for (size_t i = 0; i < positions.size(); ++i) positions[i].x = 4 * static_cast<float>(i);
  std::string content;
  for (size_t i = 0; i < frames; ++i) content += argon_xyz(positions);
  scene::Scene scene(*backend, ignore_warning);
  Progress progress;
  scene::open_inputs(scene, {{scratch.write("a.xyz", content)}}, false, progress);
  scene.sources()[0].source->count_frames(SIZE_MAX, progress);
  scene.apply(Edit::set("sources.0.smooth", int64_t{2}));
  pipeline::ChainCursor cursor(1);
  std::vector<size_t> used;
  for (size_t index = 0; index < frames; ++index) {
    REQUIRE(cursor.frame(*scene.sources()[0].chain, index, progress));
    used.push_back(backend->device().used());
  }
  CHECK(used[frames - 4] <= used[10]);
}

TEST_CASE_METHOD(ChainFixture, "A new modifier runs beside the window, and its failure is its own",
                 "[scene]") {
  scene::SourceCursor cursor;
  const auto follow = [&](const std::vector<double>& factors) {
    const auto chain = chain_with(factors);
    while (!cursor.follow(chain, 0, 1, false, nullptr)) std::this_thread::yield();
  };
  const scene::SourceStatus& status = cursor.status();
  follow({2, 0, 5});
  CHECK(calls[0].thread.load() != std::this_thread::get_id());
  CHECK(status.error == "Multiply: zero");
  CHECK(status.failed_modifier == 2);
  CHECK(status.frame->scalars.at("product") == 2);
  CHECK(status.results.size() == 1);

  follow({2, 3, 5});
  CHECK(status.error.empty());
  CHECK(status.results.at(2)->scalars.at("product") == 6);
  CHECK(status.frame->scalars.at("product") == 30);
  CHECK(calls[0].count == 1);
}

TEST_CASE_METHOD(ChainFixture, "A state that cannot be restored changes no running simulation",
                 "[scene]") {
  scene.apply(Edit::add("sources", "md",
                        {{"atoms", int64_t{108}}, {"dt", 0.001}, {"steps_per_frame", int64_t{1}}}));
  scene.apply(
      Edit::add("sources", "files", {{"files", std::vector{scratch.write("b.pdb", peptide_pdb)}}}));
  const scene::Scene::State earlier = scene.state();
  scene.apply(Edit::remove("sources.2"));
  scene.apply(Edit::set("sources.1.dt", 0.002));
  std::filesystem::remove(scratch.path("b.pdb"));

  Progress progress;
  CHECK_THROWS_WITH(scene.restore(earlier, progress), ContainsSubstring("b.pdb"));
  REQUIRE(scene.sources().size() == 2);
  CHECK(scene.sources()[1].frame(1)->time == 0.002);
}

TEST_CASE_METHOD(ChainFixture, "An edit by id finds its item after others have gone", "[scene]") {
  for (const char* kind : {"cell", "spheres", "spheres"}) scene.apply(Edit::add("layers", kind));
  const Edit edit = scene.by_id(Edit::set("layers.1.visible", false));
  scene.apply(Edit::remove("layers.0"));
  scene.apply(edit);
  CHECK_FALSE(scene.layers()[0].settings.toggle("visible"));
  CHECK(scene.layers()[1].settings.toggle("visible"));
  scene.apply(Edit::remove("layers.0"));
  CHECK_THROWS_WITH(scene.apply(edit), ContainsSubstring("removed"));
}

}  // namespace corpuscle::test
