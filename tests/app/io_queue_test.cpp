#include "app/window/io_queue.hpp"

#include "base/assets.hpp"
#include "scene/registry.hpp"
#include "support/fixtures.hpp"

namespace corpuscle::test {

TEST_CASE("Dropped files open in any order, and a bad one leaves the scene as it was", "[window]") {
  const Scratch scratch;
  const auto backend = scene::make_cpu_backend();
  scene::Scene scene(*backend, ignore_warning);
  app::Notices notices;
  app::Preferences preferences;
  app::IoQueue work(scene, notices, preferences, [](const std::string&) {});
  const auto drop = [&](const std::vector<std::string>& paths) {
    work.open(paths);
    while (!work.poll()) std::this_thread::yield();
  };
  const std::string topology =
      scratch.write("a.prmtop.gz", asset("assets/demo/lysozyme.prmtop.gz"));
  const std::string trajectory = scratch.write("a.xtc", asset("assets/demo/lysozyme.xtc"));
  drop({"demo:protein"});
  drop({trajectory, topology});
  REQUIRE(scene.sources().size() == 1);
  CHECK(scene.sources()[0].settings.words("files") == std::vector{topology, trajectory});

  drop({scratch.write("peptide.pdb", peptide_pdb)});
  REQUIRE(scene.sources().size() == 2);
  CHECK(notices.current().empty());
  drop({trajectory});
  CHECK_THAT(notices.current().at(0).message, ContainsSubstring("has 2603 atoms"));
  CHECK(scene.sources()[1].settings.words("files").size() == 1);
}

}  // namespace corpuscle::test
