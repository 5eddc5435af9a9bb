#include "scene/plots.hpp"

#include <thread>

#include "support/drawing.hpp"

namespace corpuscle::test {

BACKEND_TEST_CASE_METHOD(DrawingFixture,
                         "A plot has every frame, and starts again only if its numbers change",
                         "[scene]") {
  std::string content;
  for (const float gap : {2, 4, 8}) content += argon_xyz({{0, 0, 0}, {gap, 0, 0}, {0, 5, 0}});
  open_text(content);
  scene.apply(Edit::add("layers", "measure", {{"quantity", "distance"}, {"first", "index 0"}}));
  scene::Plots plots;
  const auto values = [&] {
    do {
      plots.update(scene, evaluator);
      std::this_thread::yield();
    } while (plots.is_busy());
    return plots.all().front().series().values;
  };
  CHECK(values() == std::vector<double>{2, 4, 8});
  CHECK(plots.all().front().series().unit == "Å");

  scene.apply(Edit::set("layers.0.colour", "#102030"));
  scene.apply(Edit::set("sources.0.images", std::vector<double>{2, 1, 1}));
  plots.update(scene, evaluator);
  CHECK(plots.all().front().series().values.size() == 3);

  scene.apply(Edit::set("sources.0.smooth", int64_t{1}));
  CHECK_THAT(values()[1], WithinAbs(14.0 / 3, 1e-5));
  scene.apply(Edit::set("layers.0.second", "index 2"));
  CHECK_THAT(values()[1], WithinAbs(5, 1e-5));
  scene.apply(Edit::set("layers.0.visible", false));
  plots.update(scene, evaluator);
  CHECK(plots.all().empty());
}

}  // namespace corpuscle::test
