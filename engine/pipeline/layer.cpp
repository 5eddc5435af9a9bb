#include "pipeline/layer.hpp"

#include <algorithm>

namespace corpuscle::pipeline {

ParticleView Particles::view(const Frame& frame, Device& device) const {
  return {.count = static_cast<uint32_t>(indices.size()),
          .positions = frame.positions.on(device).data(),
          .radii = (radii.empty() ? frame.column("radius")->values : radii).on(device).data(),
          .indices = indices.on(device).data(),
          .colours = colours.on(device).data(),
          .origin = frame.origin};
}

Parameters layer_parameters(const Parameters& own) {
  Parameters all{{.name = "source",
                  .control = Control::integer,
                  .initial = int64_t{0},
                  .help = "The source that this layer shows, counted from 0.",
                  .allowed = {.low = 0}},
                 {.name = "visible",
                  .control = Control::toggle,
                  .initial = true,
                  .help = "Whether this layer is computed and drawn."}};
  all.insert(all.end(), own.begin(), own.end());
  all.push_back({.name = "clipped",
                 .control = Control::toggle,
                 .initial = true,
                 .help = "Whether the view's clipping planes cut this layer.",
                 .group = "More"});
  return all;
}

Parameters with_initial(Parameters all, std::string_view name, Value initial) {
  std::ranges::find(all, name, &Parameter::name)->initial = std::move(initial);
  return all;
}

Parameter radii_parameter() {
  return {.name = "radii",
          .control = Control::words,
          .initial = std::vector<std::string>(),
          .help = "Radii in place of the particles' own, by type or element, such as: C=1.9,2=0.6.",
          .group = "Colours and radii"};
}

Parameter altlocs_parameter() {
  return {.name = "all_altlocs",
          .control = Control::toggle,
          .initial = false,
          .help =
              "Take every alternate location of a residue. Otherwise only the first is "
              "taken, unless the selection names altloc."};
}

Parameters particle_layer_parameters(const Parameters& own) {
  Parameters all(
      {{.name = "selection",
        .control = Control::selection,
        .initial = "all",
        .help =
            "The particles to show, in VMD's language: protein and not hydrogen, resid 10 to 20, "
            "water and within 5 of resname LIG."},
       {.name = "colour_by",
        .control = Control::attribute,
        .initial = "element",
        .help = "What gives particles their colours: element, residue (by its chemistry), chain, a "
                "single colour, or any column.",
        .choices = {"element", "residue", "chain", "single"}},
       {.name = "colour",
        .control = Control::colour,
        .initial = "#7fb4d8",
        .help = "The single colour.",
        .only_when = {"colour_by", "single"}},
       {.name = "colour_low",
        .control = Control::number,
        .initial = 0.0,
        .help =
            "The column's value at the dark end of the colour scale. While both ends are equal, "
            "the scale spans the selection.",
        .only_when = {"colour_by", "column"}},
       {.name = "colour_high",
        .control = Control::number,
        .initial = 0.0,
        .help = "The column's value at the light end of the colour scale.",
        .only_when = {"colour_by", "column"}},
       {.name = "colour_log",
        .control = Control::toggle,
        .initial = false,
        .help = "Spread the colours by the logarithm of the values' sizes, as suits a density.",
        .only_when = {"colour_by", "column"}}});
  const std::string group = "Colours and radii";
  all.insert(all.end(), own.begin(), own.end());
  all.insert(
      all.end(),
      {{.name = "scale_palette",
        .control = Control::choice,
        .initial = "viridis",
        .help = "The colours of a scale. All suit colour-blind readers, and all but red_blue grow "
                "steadily lighter.",
        .choices = scale_palette_names(),
        .group = group},
       {.name = "palette",
        .control = Control::choice,
        .initial = "soft",
        .help = "The colours of chains and types. Those of okabe_ito and tol suit colour-blind "
                "readers.",
        .choices = category_palette_names(),
        .group = group},
       {.name = "colours",
        .control = Control::words,
        .initial = std::vector<std::string>(),
        .help = "Colours in place of the palette's, by their labels, such as: C=#404040,A=#e69f00.",
        .group = group}});
  all.push_back(altlocs_parameter());
  all.back().group = "More";
  return layer_parameters(all);
}

}  // namespace corpuscle::pipeline
