// The window as a library, driven by its caller.
#include "app/window/viewer.hpp"

#include <cstdlib>
#include <filesystem>
#include <thread>

#include "app/backends.hpp"
#include "app/window/desktop_window.hpp"
#include "base/strings.hpp"
#include "scene/opening/inputs.hpp"
#include "support/process.hpp"

namespace corpuscle::test {

// Hidden, since a window would disturb the OpenGL of the tests after it. The next test runs it.
TEST_CASE("Edits from another thread reach a ticking window", "[.]") {
  const Scratch scratch;
  Process server({"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"}, "/");
  while (!server.out().ends_with('\n') && !server.has_ended()) std::this_thread::yield();
  setenv("DISPLAY", text(":{}", trim(server.out())).c_str(), 1);
  const auto backend = app::open_backend("cpu", ignore_warning);
  scene::Scene scene(*backend, ignore_warning);
  Progress progress;
  scene::open_inputs(scene, {{scratch.write("a.pdb", peptide_pdb)}}, false, progress);
  scene.apply(Edit::add("layers", "cell"));
  scene.apply(Edit::add("layers", "spheres"));
  const Edit later = scene.by_id(Edit::set("layers.1.radius_scale", 0.25));

  app::Notices notices;
  app::DesktopWindow window({960, 540});
  app::Viewer viewer(window, scene, notices, {.state_folder = scratch.folder()});
  const std::jthread poster([&] {
    viewer.post(Edit::set("layers.7.visible", false));
    viewer.post(Edit::remove("layers.0"));
    viewer.post(later);
  });
  while (scene.layers().back().settings.number("radius_scale") != 0.25) REQUIRE(viewer.tick());
  CHECK(scene.layers().size() == 1);
  CHECK(viewer.frames_drawn() > 0);
  CHECK_THAT(notices.current().at(0).message, ContainsSubstring("layers.7"));
}

TEST_CASE("Its caller can drive the window, and post edits to it", "[window]") {
  if (!is_installed("Xvfb")) SKIP("Xvfb is needed to test the window.");
  Process own({"-u", "WAYLAND_DISPLAY", std::filesystem::read_symlink("/proc/self/exe"),
               "Edits from another thread reach a ticking window"},
              "/");
  const int status = own.wait();
  INFO(own.out() << own.err());
  CHECK(status == 0);
}

}  // namespace corpuscle::test
