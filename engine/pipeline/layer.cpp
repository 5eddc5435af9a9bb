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
         declare::group("More",
                        {declare::text("name", "",
                                       "The name of this layer in the window. If it is empty, the "
                                       "layer's kind is shown."),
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
      "Radii that replace the particles' own, by type or element, such as: C=1.9,2=0.6.",
      {.group = "Colours and radii"});
}

Parameter altlocs_parameter() {
  return declare::needing(
      Needs::altlocs, declare::toggle("all_altlocs", false,
                                      "Use every alternate location of a residue. Otherwise only "
                                      "the first is used, unless the selection names altloc."));
}

Parameters particle_layer_parameters(const Parameters& own) {
  const Assignment by_column{"colour_by", "column"};
  const Parameters colouring{
      declare::selection("selection", "all",
                         "The particles to show, in VMD's selection language. Examples: protein "
                         "and not hydrogen; resid 10 to 20; water and within 5 of resname LIG."),
      declare::choice("colour_by", "element",
                      {"element", "residue", "chain", "molecule_kind", "single"},
                      "The property that colours the particles: element, residue (by its "
                      "chemistry), chain, kind of molecule, a single colour, or any column.",
                      {.control = Control::attribute, .implies = ends_colouring_by_result}),
      declare::needing(
          Needs::modifier,
          declare::toggle("colour_by_result", false,
                          "Colour by the result of the last modifier, if there is one. Adding a "
                          "modifier switches this on, and setting colour_by switches it off.")),
      declare::colour("colour", "#7fb4d8", "The colour of all particles when colour_by is single.",
                      {.only_when = {"colour_by", "single"}}),
      declare::number(
          "colour_low", 0,
          "The value at the dark end of the colour scale. If both ends are equal, the range is "
          "taken from the selected particles, and kept while later frames fit it.",
          {.only_when = by_column}),
      declare::number("colour_high", 0, "The value at the light end of the colour scale.",
                      {.only_when = by_column}),
      declare::toggle("colour_log", false,
                      "Use a logarithmic colour scale of the absolute values, as suits a density.",
                      {.only_when = by_column})};
  const Parameters palettes{
      declare::choice("scale_palette", "viridis", scale_palette_names(),
                      "The colour map for continuous values. All suit colour-blind readers, and "
                      "all but red_blue run from dark to light."),
      declare::choice("palette", "soft", category_palette_names(),
                      "The set of colours for chains and types. The sets okabe_ito and tol suit "
                      "colour-blind readers."),
      declare::words("colours", {},
                     "Colours that replace the palette's, by element, chain or other label, such "
                     "as: C=#404040,A=#e69f00.")};
  return layer_parameters(colouring + own + declare::group("Colours and radii", palettes) +
                          declare::group("More", {altlocs_parameter()}));
}

}  // namespace corpuscle::pipeline
