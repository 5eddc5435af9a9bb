#include "scene/layer.hpp"

namespace corpuscle {

ParticleView Particles::view(const Frame& frame, Device& device) const {
  return {.count = static_cast<uint32_t>(indices.size()),
          .positions = frame.positions.on(device).data(),
          .radii = frame.column("radius")->values.on(device).data(),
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
  return all;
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
  Parameters all = layer_parameters(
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
  all.insert(all.end(), own.begin(), own.end());
  all.push_back(altlocs_parameter());
  return all;
}

}  // namespace corpuscle
