#include <algorithm>
#include <cmath>

#include "base/declare.hpp"
#include "base/strings.hpp"
#include "pipeline/layers/bases.hpp"
#include "pipeline/layers/kinds.hpp"

namespace corpuscle::pipeline {
namespace {

std::span<const float> vectors_of(const Frame& frame, const std::string& name) {
  std::vector<std::string> names;
  for (const NumberColumns* columns : {&frame.columns, &frame.topology->numbers}) {
    for (const auto& [each, column] : *columns) {
      if (column.width == 3) names.push_back(each);
    }
  }
  if (names.empty()) fail("This frame has no column of vectors, such as velocities or forces.");
  if (name == "auto")
    return frame.column(contains(names, "velo") ? "velo" : names[0])->values.host();
  if (!contains(names, name))
    fail("This frame has no vectors {}. It has {}.", excerpt(name), join(names, ", "));
  return frame.column(name)->values.host();
}

void extrude_arrow(vec3 start, vec3 span, float radius, Rgba colour,
                   std::vector<surface::Extrusion>& extrusions) {
  const float length = glm::length(span);
  radius = std::min(radius, length / 7);
  const vec3 head = span * (5 * radius / length);
  const vec3 neck = start + span - head;
  const vec3 side = surface::side_of(span);
  surface::Sweep sweep{[&](const surface::Extrusion& each) { extrusions.push_back(each); }};
  sweep.add(
      {{start, span - head, side, vec2(radius)}, {neck, span - head, side, vec2(radius)}, colour});
  sweep.add({{neck, head, side, vec2(2.3F * radius)}, {start + span, head, side, vec2(0)}, colour});
}

class ArrowsLayer final : public ExtrudedLayer {
 public:
  explicit ArrowsLayer(Backend& backend) : ExtrudedLayer(backend), extrusions_(backend.device()) {}

  Geometry compute(const LayerInput& input, Progress& /*progress*/) override {
    const Settings& settings = input.settings;
    const std::span<const float> values = vectors_of(input.frame, settings.word("vectors"));
    const std::span<const vec3> positions = input.frame.positions.host();
    const std::span<const uint32_t> chosen = input.particles.indices.host();
    const std::span<const Rgba> colours = input.particles.colours.host();
    const auto vector = [&](size_t k) {
      const std::span<const float> row = values.subspan(size_t{3} * chosen[k], 3);
      return std::isfinite(row[0] + row[1] + row[2]) ? dvec3(row[0], row[1], row[2]) : dvec3(0);
    };
    double mean_square = 0;
    for (size_t k = 0; k < chosen.size(); ++k)
      mean_square += glm::dot(vector(k), vector(k)) / static_cast<double>(chosen.size());
    const double scale = settings.number("scale") > 0
                             ? settings.number("scale")
                             : settings.number("length") / std::sqrt(mean_square);
    const auto most = static_cast<size_t>(settings.integer("most"));
    const size_t stride = std::max<size_t>((chosen.size() + most - 1) / most, 1);
    const float radius = settings.as_float("radius");
    std::vector<surface::Extrusion> extrusions;
    for (size_t k = 0; k < chosen.size() && mean_square > 0; k += stride) {
      const vec3 span = scale * vector(k);
      if (std::isnormal(glm::length(span)))
        extrude_arrow(positions[chosen[k]], span, radius, colours[k], extrusions);
    }
    LayerReport& report = new_report();
    report.notes.push_back(text("{} arrows{}. The root mean square of the vectors is {:.4g}.",
                                with_commas(extrusions.size() / 4),
                                stride > 1 ? text(", for one particle in {}", stride) : "",
                                std::sqrt(mean_square)));
    extrusions_.upload(extrusions);
    return show(extrusions_.span(), 1, input.frame.origin);
  }

 private:
  Buffer<surface::Extrusion> extrusions_;
};

}  // namespace

const LayerKind& arrows_layer_kind() {
  static const Parameters own{
      declare::choice("vectors", "auto", {"auto"},
                      "The column of vectors to draw. With auto, it is the velocities if there are "
                      "any, or else the first column of vectors.",
                      {.control = Control::attribute}),
      declare::length("length", 3, {0.5, 20},
                      "The length of an arrow whose vector has the root-mean-square magnitude. It "
                      "is used when scale is 0."),
      declare::number("scale", 0, {0, 1e30}, {},
                      "The factor from a vector to its arrow. With 0, the arrows are scaled by the "
                      "parameter length instead."),
      declare::length("radius", 0.15, {0.03, 1}, "The radius of the arrows' shafts."),
      declare::integer("most", 10000, {1, 1e6}, {100, 1e5},
                       "The maximum number of arrows. If there are more particles, only every n-th "
                       "gets an arrow.")};
  static const LayerKind kind{
      "arrows", "Arrows", "An arrow from each particle, for any column of vectors.",
      with_initial(particle_layer_parameters(own), "colour_by", "single"), make_layer<ArrowsLayer>};
  return kind;
}

}  // namespace corpuscle::pipeline
