// The window as a library.
#include <cstdlib>
#include <filesystem>
#include <thread>

#include "app/backends.hpp"
#include "app/window/desktop_window.hpp"
#include "app/window/window_thread.hpp"
#include "base/strings.hpp"
#include "support/window_report.hpp"

namespace corpuscle::test {

// Hidden, since a window would disturb the OpenGL of the tests after it. The next test runs it.
TEST_CASE("Edits from another thread reach two ticking windows", "[.]") {
  const Scratch scratch;
  Process server({"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"}, "/");
  while (!server.out().ends_with('\n') && !server.has_ended()) std::this_thread::yield();
  setenv("DISPLAY", text(":{}", trim(server.out())).c_str(), 1);
  const auto backend = app::open_backend("cpu", ignore_warning);
  app::WindowThread windows;
  std::vector<app::WindowThread::Shared> scenes;
  for (const std::string name : {"a", "b"}) {
    const auto& shared =
        scenes.emplace_back(std::make_shared<app::SharedScene>(*backend, ignore_warning));
    windows.open(shared, [] { return std::make_unique<app::DesktopWindow>(glm::ivec2(960, 540)); },
                 {.report_path = scratch.path(name), .state_folder = scratch.folder()});
    shared->use([&](const scene::Scene&, const app::Viewer::Apply& apply) {
      apply(Edit::add("sources", "files",
                      {{"files", std::vector{scratch.write("a.pdb", peptide_pdb)}}}),
            unwatched());
      apply(Edit::add("layers", "spheres", {{"selection", name == "a" ? "index 0" : "index 0 1"}}),
            unwatched());
      CHECK_THROWS_WITH(apply(Edit::set("layers.7.visible", false), unwatched()),
                        ContainsSubstring("layers.7"));
    });
    windows.wake();
  }
  const auto draws = [&](const char* name, int particles) {
    return eventually([&] {
      Report report = Report::parse(scratch.read(name), nullptr, false);
      return report.is_object() && report["settled"] == true &&
             report["layers"][0]["particles"] == particles && report["opengl_errors"] == 0;
    });
  };
  CHECK((draws("a", 1) && draws("b", 2)));
  windows.close(scenes[0]);
  CHECK_FALSE(scenes[0]->is_shown());
  scenes[1]->use([](const scene::Scene&, const app::Viewer::Apply& apply) {
    apply(Edit::set("layers.0.selection", "index 0 1 2"), unwatched());
  });
  windows.wake();
  CHECK(draws("b", 3));
}

TEST_CASE("Windows run beside a program, which edits their scenes", "[window]") {
  if (!is_installed("Xvfb")) SKIP("Xvfb is needed to test the window.");
  Process own({"-u", "WAYLAND_DISPLAY", std::filesystem::read_symlink("/proc/self/exe"),
               "Edits from another thread reach two ticking windows"},
              "/");
  const int status = own.wait();
  INFO(own.out() << own.err());
  CHECK(status == 0);
}

}  // namespace corpuscle::test
