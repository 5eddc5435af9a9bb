#include <algorithm>

#include "base/declare.hpp"
#include "base/error.hpp"
#include "pipeline/simulation/simulation.hpp"

namespace corpuscle::pipeline {
namespace {

const Parameters& stroke_parameters() {
  static const Parameters all{declare::choice("phase", "press", {"press", "move", "release"}, ""),
                              declare::vector("at", {0, 0, 0}, ""),
                              declare::number("radius", 0, {.low = 0}, {}, ""),
                              declare::integer("type", 0, {.low = 0}, {}, "")};
  return all;
}

}  // namespace

Edit stroke_edit(size_t source, const Stroke& stroke) {
  return {Edit::Action::stroke,
          text("sources.{}", source),
          stroke.tool,
          {{"phase", stroke_parameters()[0].choices[static_cast<size_t>(stroke.phase)]},
           {"at", to_value(stroke.at)},
           {"radius", stroke.radius},
           {"type", stroke.type}}};
}

Stroke stroke_of(const Edit& edit) {
  const Settings values = assigned(Settings(stroke_parameters()), edit.values);
  const std::vector<std::string>& phases = values.parameter("phase").choices;
  return {
      edit.kind,
      static_cast<Stroke::Phase>(std::ranges::find(phases, values.word("phase")) - phases.begin()),
      values.vector("at"), values.number("radius"), values.integer("type")};
}

}  // namespace corpuscle::pipeline
