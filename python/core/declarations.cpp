// The declarations of all parameters, from which Python makes its attributes, help and stubs.
#include "base/strings.hpp"
#include "core/binding.hpp"
#include "pipeline/simulation/simulation.hpp"
#include "scene/layer_choices.hpp"
#include "scene/python_script.hpp"
#include "scene/registry.hpp"

namespace corpuscle::python {
namespace {

/// The forms of value that Python tells apart.
const char* form_of(Control control) {
  switch (control) {
    case Control::toggle:
      return "toggle";
    case Control::integer:
      return "integer";
    case Control::number:
      return "number";
    case Control::choice:
      return "choice";
    case Control::colour:
      return "colour";
    case Control::vector:
    case Control::box:
      return "numbers";
    case Control::per_type:
      return "per_type";
    case Control::matrix:
      return "matrix";
    case Control::words:
      return "words";
    case Control::paths:
      return "paths";
    case Control::preset:
      return "preset";
    default:
      return "text";
  }
}

nb::dict describe(const std::string& help, const Parameters& parameters) {
  nb::list all;
  for (const Parameter& each : parameters) {
    all.append(nb::make_tuple(scene::python_name(each.name), each.name, form_of(each.control),
                              each.initial, each.unit("Å"), each.help, each.choices,
                              each.automatic.has_value(), each.effect == Effect::live));
  }
  nb::dict kind;
  kind["help"] = help;
  kind["parameters"] = all;
  return kind;
}

/// The parameters of every kind, by names such as "layers.surface" and "camera".
nb::dict declarations() {
  nb::dict all;
  const auto add = [&](const std::string& name, const std::string& help,
                       const Parameters& parameters) {
    const nb::dict kind = describe(help, parameters);
    all[name.c_str()] = kind;
    return kind;
  };
  for (const pipeline::SourceKind* kind : scene::source_kinds()) {
    const bool simulates = kind->simulation != nullptr;
    add("sources." + kind->name, simulates ? kind->simulation->title + "." : "A source of frames.",
        kind->parameters)["simulates"] = simulates;
  }
  for (const pipeline::ModifierKind* kind : scene::modifier_kinds()) {
    const nb::dict described = add("modifiers." + kind->name, kind->help, kind->parameters);
    described["is_fitted"] = kind->on_macromolecule.is_fitted;
    described["sums_frames"] = kind->start_sum != nullptr;
  }
  for (const pipeline::LayerKind* kind : scene::layer_kinds())
    add("layers." + kind->name, kind->help, kind->parameters);
  add("camera", "Where a view looks from.", scene::camera_parameters());
  add("view", "", scene::view_parameters());
  add("timeline", "", scene::timeline_parameters());
  add("output", "The settings of the images and movies that a view renders.",
      scene::output_parameters());
  return all;
}

}  // namespace

void bind_declarations(nb::module_& module) {
  module.def("declarations", declarations);
  module.def("layer_choices", [] {
    return mapped(scene::layer_choices(), [](const scene::LayerChoice& each) {
      return std::pair(each.name, each.kind->name);
    });
  });
  module.def("selections_measured", [](const std::string& quantity) {
    return pipeline::selections_measured(lower_case(quantity));
  });
  module.def("kind_of_layer",
             [](const std::string& name) { return scene::layer_choice(name).kind->name; });
  module.def("kind_of_modifier",
             [](const std::string& name) { return scene::modifier_kind(name).name; });
}

}  // namespace corpuscle::python
