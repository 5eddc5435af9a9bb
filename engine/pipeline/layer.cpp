#include "pipeline/layer.hpp"

#include <algorithm>

#include "base/declare.hpp"

namespace corpuscle::pipeline {
namespace {

std::vector<Assignment> ends_colouring_by_result(const Value& /*by*/, double /*typical_spacing*/) {
  return {{"colour_by_result", false}};
}

}  // namespace

ParticleView Particles::view(const Frame& frame, Device& device) const {
  return {.count = static_cast<uint32_t>(indices.size()),
          .positions = frame.positions.on(device).data(),
          .radii = (radii.empty() ? frame.column("radius")->values : radii).on(device).data(),
          .indices = indices.on(device).data(),
          .colours = colours.on(device).data(),
          .origin = frame.origin};
}

Parameters layer_parameters(const Parameters& own) {
  return Parameters{declare::integer("source", 0, {.low = 0}, {},
                                     "The source that this layer shows, counted from 0."),
                    declare::toggle("visible", true, "Whether this layer is computed and drawn.")} +
         own +
         declare::group(
             "More",
             {declare::text("name", "", "What the window calls this layer, in place of its kind."),
              declare::toggle("clipped", true,
                              "Whether the view's clipping planes cut this layer.")});
}

Parameters with_initial(Parameters all, std::string_view name, Value initial) {
  std::ranges::find(all, name, &Parameter::name)->initial = std::move(initial);
  return all;
}

Parameter radii_parameter() {
  return declare::words(
      "radii", {},
      "Radii in place of the particles' own, by type or element, such as: C=1.9,2=0.6.",
      {.group = "Colours and radii"});
}

Parameter altlocs_parameter() {
  return declare::needing(
      Needs::altlocs,
      declare::toggle("all_altlocs", false,
                      "Take every alternate location of a residue. Otherwise only the first is "
                      "taken, unless the selection names altloc."));
}

Parameters particle_layer_parameters(const Parameters& own) {
  const Assignment by_column{"colour_by", "column"};
  const Parameters colouring{
      declare::selection("selection", "all",
                         "The particles to show, in VMD's language: protein and not hydrogen, "
                         "resid 10 to 20, water and within 5 of resname LIG."),
      declare::choice("colour_by", "element",
                      {"element", "residue", "chain", "molecule_kind", "single"},
                      "What gives particles their colours: element, residue (by its chemistry), "
                      "chain, the kind of molecule, a single colour, or any column.",
                      {.control = Control::attribute, .implies = ends_colouring_by_result}),
      declare::needing(
          Needs::modifier,
          declare::toggle("colour_by_result", false,
                          "Colour by what the last modifier found, while there is any. Adding a "
                          "modifier switches this on, and a choice of colour_by switches it off.")),
      declare::colour("colour", "#7fb4d8", "The single colour.",
                      {.only_when = {"colour_by", "single"}}),
      declare::number("colour_low", 0,
                      "The column's value at the dark end of the colour scale. While both ends are "
                      "equal, the scale spans the selection, and holds while later frames suit it.",
                      {.only_when = by_column}),
      declare::number("colour_high", 0, "The column's value at the light end of the colour scale.",
                      {.only_when = by_column}),
      declare::toggle(
          "colour_log", false,
          "Spread the colours by the logarithm of the values' sizes, as suits a density.",
          {.only_when = by_column})};
  const Parameters palettes{
      declare::choice("scale_palette", "viridis", scale_palette_names(),
                      "The colours of a scale. All suit colour-blind readers, and all but red_blue "
                      "grow steadily lighter."),
      declare::choice(
          "palette", "soft", category_palette_names(),
          "The colours of chains and types. Those of okabe_ito and tol suit colour-blind readers."),
      declare::words(
          "colours", {},
          "Colours in place of the palette's, by their labels, such as: C=#404040,A=#e69f00.")};
  return layer_parameters(colouring + own + declare::group("Colours and radii", palettes) +
                          declare::group("More", {altlocs_parameter()}));
}

}  // namespace corpuscle::pipeline
