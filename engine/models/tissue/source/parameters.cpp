#include "tissue/source/parameters.hpp"

#include <algorithm>
#include <cmath>

#include "base/declare.hpp"
#include "base/strings.hpp"
#include "pipeline/simulation/simulation.hpp"
#include "tissue/faults.hpp"

namespace corpuscle::tissue {
namespace {

Parameter per_type(std::string name, std::string_view usual_value, Range usual,
                   std::string_view meaning, Assignment only_when = {}) {
  return declare::per_type(std::move(name), {}, {0, 1e10}, usual,
                           text("{}. Give one value, or one for each type; if none is given, cells "
                                "keep the values in their file, or else have {}.",
                                meaning, usual_value),
                           {.only_when = std::move(only_when)});
}

Parameter left_to_program(std::string name, double most, Range usual, std::string help,
                          Assignment only_when = {}) {
  return declare::automatic(declare::number(std::move(name), -1, {-1, most}, usual, std::move(help),
                                            {.only_when = std::move(only_when)}),
                            -1);
}

std::vector<Assignment> with_dimensions(const Value& value, double /*typical_spacing*/) {
  return value == Value("3") ? std::vector<Assignment>{{"edges", "confluent"}}
                             : std::vector<Assignment>();
}

Parameters start_parameters() {
  return {
      declare::choice(
          "model", "random", {"random", "hexagonal", "square", "bands", "disc", "cluster"},
          "The initial configuration when there is no input. In random, hexagonal and square, the "
          "types are mixed at random. The others have random points, with the types in bands, "
          "sorted in a central disc, or mixed in a central disc that type 0 surrounds (cluster).",
          {.implies = [](const Value&,
                         double) { return std::vector<Assignment>{{"types", int64_t{0}}}; }}),
      declare::choice("dimensions", "auto", {"auto", "2", "3"},
                      "Whether the tissue has two or three dimensions. With auto it has two, "
                      "unless its file is periodic along z and its cells differ in z.",
                      {.implies = with_dimensions}),
      declare::automatic(
          declare::integer("cells", 0, {0, max_cells}, {},
                           "The number of cells in the model, which is rounded to whole rows for a "
                           "lattice. With 0, it is 4,096 on a GPU and 1,024 on the CPU.")),
      declare::automatic(
          declare::integer("types", 0, {0, most_cell_types}, {},
                           "The number of cell types, which are numbered from 0. With 0, it is as "
                           "many as the input or the model needs.")),
      declare::number("share", 0.5, {0, 1}, {},
                      "The fraction of the model's cells that are not of type 0.",
                      {.only_when = {"types", int64_t{2}}}),
      declare::automatic(
          declare::number("width", 0, {0, 1e12}, {},
                          "The length of the box along x. With 0, it is taken from the input, or "
                          "chosen so that the model's cells have a mean area or volume of 1.")),
      declare::automatic(
          declare::number("height", 0, {0, 1e12}, {},
                          "The length of the box along y. With 0, it is taken from the input, or "
                          "chosen so that the model's cells have a mean area or volume of 1.")),
      declare::automatic(
          declare::number("depth", 0, {0, 1e12}, {},
                          "The length of the box along z. With 0, it is taken from the input, or "
                          "chosen so that the model's cells have a mean volume of 1.",
                          {.only_when = {"dimensions", "3"}})),
      declare::number(
          "wound", 0, {0, 1e12}, {},
          "The radius of a wound, or 0 for none. After the model has relaxed, the cells within "
          "this distance of the box's centre are removed.",
          {.implies = [](const Value&,
                         double) { return std::vector<Assignment>{{"edges", "auto"}}; }}),
      declare::integer("relax", 0, {0, 1e9}, {},
                       "The number of steps that the model takes before step 0, so that the run "
                       "starts from a relaxed tissue."),
      declare::integer("seed", 1, {.low = 0}, {},
                       "The seed of the random numbers for the model and for the cells' motion.")};
}

Parameters edge_parameters() {
  const Assignment is_free{"edges", "free"};
  return declare::group(
      "Edges",
      {declare::choice("edges", "auto", {"auto", "confluent", "free"},
                       "Whether the cells fill the whole box (confluent), or reach no farther than "
                       "cell_radius, so that the tissue can have gaps and free edges. With auto, "
                       "edges are free if the input has no periodic box or the model has a wound.",
                       {.only_when = {"dimensions", "auto 2"}}),
       declare::automatic(declare::number(
           "cell_radius", 0, {0, 1e12}, {0.5, 1.2},
           "With free edges, the largest distance that a cell reaches from its centre. With 0, it "
           "is taken from the input, or else is 0.8 times the width of a cell.",
           {.only_when = is_free})),
       left_to_program("edge_tension", 1e10, {0, 1},
                       "The line tension of a free edge, as an energy per unit length. With -1, it "
                       "is 0.3 times the tissue's unit of length.",
                       is_free)});
}

Parameters shear_parameters() {
  return declare::group(
      "Shear",
      {declare::number("strain", 0, {-1e6, 1e6}, {-1, 1},
                       "A shear strain that is applied at once. Each cell moves along x by this "
                       "value times its y, with Lees-Edwards boundary conditions."),
       declare::number(
           "shear_rate", 0, {-1e6, 1e6}, {-0.05, 0.05},
           "The rate at which the shear strain grows. With FIRE the shear is quasistatic: the "
           "strain grows by this value times dt after each minimisation."),
       declare::number("strain_amplitude", 0, {0, 1e6}, {0, 1},
                       "The amplitude of an oscillatory (sinusoidal) shear strain, or 0 for none."),
       declare::number("strain_period", 100, {1e-20, 1e20}, {1, 1000},
                       "The period of the oscillatory shear strain, in units of time.")});
}

Parameters record_parameters() {
  const Assignment has_window{"window", int64_t{1}};
  return declare::group(
      "Records",
      {declare::toggle("record_exchanges", false,
                       "Record each neighbour exchange (T1 transition) in a table, with its time, "
                       "its place and its cells."),
       declare::integer("window", 0, {0, 1e15}, {},
                        "The number of steps between the time origins over which the "
                        "self-intermediate scattering function, the overlap and χ4 are averaged, "
                        "which is also the longest lag. With 0, they are not measured."),
       declare::number(
           "wavelength", 1, {1e-3, 1e6}, {0.5, 4},
           "The wavelength 2π/k of the self-intermediate scattering function, in cell widths.",
           {.only_when = has_window}),
       declare::number("overlap_distance", 0.5, {1e-6, 1e6}, {0.1, 1},
                       "The threshold of the overlap function, in cell widths. A cell counts as "
                       "overlapping while it has moved less than this since the time origin.",
                       {.only_when = has_window})});
}

}  // namespace

Parameters tissue_parameters() {
  const Assignment is_flat{"dimensions", "auto 2"};
  const Assignment is_solid{"dimensions", "3"};
  const Parameters motion{
      per_type(
          "p0", "3.8", {3.4, 4.1},
          "The target shape index P₀ / √A₀, where a tissue turns from solid to fluid near 3.81",
          is_flat),
      per_type("s0", "5.4", {5, 5.8},
               "The target shape index S₀ / V₀^(2/3), where a tissue turns from solid to fluid "
               "near 5.41",
               is_solid),
      per_type("v0", "0.1 times the tissue's unit of length", {0, 0.5},
               "The self-propulsion speed of a cell", {"dynamics", "active"}),
      declare::number(
          "dr", 1, {0, 1e10}, {0.01, 10},
          "The rotational diffusion coefficient of a cell's direction of self-propulsion.",
          {.only_when = {"dynamics", "active"}}),
      left_to_program("temperature", 1e20, {1e-5, 0.05},
                      "The thermal energy kT of Brownian dynamics. With -1, it is 0.001 times the "
                      "square of the tissue's unit of length.",
                      {"dynamics", "brownian"}),
      left_to_program("tolerance", 1e20, {1e-6, 0.01},
                      "The force tolerance of a FIRE minimisation, which stops once no force is "
                      "larger. With -1, it is 0.0001 times the tissue's unit of length.",
                      {"dynamics", "fire"}),
      declare::matrix("tension", "0", {-1e10, 1e10}, {0, 0.3},
                      "The interfacial tension between cells of unlike types: one number, or a "
                      "matrix over the types, such as '0,0.05;0.05,0'. Each shared edge or face "
                      "counts once, so give twice the value that you would give cellGPU.",
                      {.only_when = {"types", int64_t{2}}}),
      declare::choice("dynamics", "active", {"active", "brownian", "fire"},
                      "How the cells move: by self-propulsion (active), by Brownian motion, or by "
                      "energy minimisation with FIRE."),
      declare::number(
          "dt", 0.01, {1e-20, 1e20}, {0.001, 0.1},
          "The time step. In a FIRE minimisation, the step may grow to ten times this value.")};
  const Parameters mechanics{
      per_type("area0", "the square of the tissue's unit of length", {0.5, 2},
               "The target area A₀ of a cell", is_flat),
      left_to_program("ka", 1e30, {0, 5},
                      "The area stiffness in a cell's energy ka (A − A₀)². With -1, it is one over "
                      "the square of the tissue's unit of length.",
                      is_flat),
      declare::number("kp", 1, {0, 1e10}, {0, 5},
                      "The perimeter stiffness in a cell's energy kp (P − P₀)².",
                      {.only_when = is_flat}),
      per_type("volume0", "the cube of the tissue's unit of length", {0.5, 2},
               "The target volume V₀ of a cell", is_solid),
      left_to_program("kv", 1e30, {0, 5},
                      "The volume stiffness in a cell's energy kv (V − V₀)². With -1, it is one "
                      "over the fourth power of the tissue's unit of length.",
                      is_solid),
      left_to_program("ks", 1e30, {0, 5},
                      "The surface stiffness in a cell's energy ks (S − S₀)². With -1, it is one "
                      "over the square of the tissue's unit of length.",
                      is_solid),
      declare::number(
          "mobility", 1, {0, 1e10}, {0.1, 5},
          "The mobility in the overdamped equation of motion: the speed per unit force.",
          {.only_when = {"dynamics", "active brownian"}})};
  const Parameters turnover{
      declare::number("division_rate", 0, {0, 1e10}, {0, 0.01},
                      "The rate at which each cell divides, per unit time, unless it is pinned. "
                      "Both daughters inherit its type and its target size and shape.",
                      {.only_when = {"dynamics", "active brownian"}}),
      declare::number("death_rate", 0, {0, 1e10}, {0, 0.01},
                      "The rate at which each cell dies, per unit time, unless it is pinned.",
                      {.only_when = {"dynamics", "active brownian"}})};
  const Parameters alignment{
      declare::number(
          "self_alignment", 0, {-1e10, 1e10}, {0, 5},
          "The rate at which a cell's direction of self-propulsion turns toward its own velocity.",
          {.only_when = {"dynamics", "active"}}),
      declare::number("vicsek_alignment", 0, {-1e10, 1e10}, {0, 5},
                      "The rate at which a cell's direction of self-propulsion turns toward the "
                      "mean direction of its neighbours.",
                      {.only_when = {"dynamics", "active"}})};
  const Parameters protocol{
      declare::automatic(
          declare::integer("settle", -1, {.low = -1}, {},
                           "The number of equilibration steps, after which displacements and "
                           "neighbour exchanges are measured. With -1, it is ramp_steps plus the "
                           "steps in a time of 25 / (mobility × kp)."),
          -1),
      declare::integer(
          "ramp_steps", 0, {.low = 0}, {},
          "The number of steps at the start over which the target shape index goes from ramp_p0 to "
          "its set value, with a change at least every 100 steps. With 0, there is no ramp."),
      declare::number("ramp_p0", 3.6, {0, 1e10}, {},
                      "The target shape index at step 0, if ramp_steps is not 0.",
                      {.only_when = {"ramp_steps", int64_t{1}}})};
  Parameters all = motion + declare::group("Mechanics", mechanics) + edge_parameters() +
                   shear_parameters() + declare::group("Alignment", alignment) +
                   declare::group("Division and death", turnover) +
                   declare::group("Protocol", protocol) + record_parameters() +
                   declare::group("Start", start_parameters(), Effect::restart);
  for (const auto& [name, power] : {std::pair("v0", 1),
                                    {"temperature", 2},
                                    {"tolerance", 1},
                                    {"tension", 1},
                                    {"area0", 2},
                                    {"ka", -2},
                                    {"volume0", 3},
                                    {"kv", -4},
                                    {"ks", -2},
                                    {"cell_radius", 1},
                                    {"edge_tension", 1}})
    find_by(all, &Parameter::name, name)->length_power = power;
  return all;
}

Parameters vertex_parameters() {
  Parameters all = tissue_parameters();
  std::erase_if(all, [](const Parameter& each) {
    return each.group == "Edges" || is_one_of(each.name, "dimensions depth wound s0 volume0 kv ks");
  });
  for (Parameter& each : all) {
    if (each.only_when.name == "dimensions") each.only_when = {};
  }
  Parameter t1 = left_to_program(
      "t1_length", 1e12, {0.001, 0.1},
      "The edge length below which a T1 transition happens: the edge turns by 90°, and gets twice "
      "this length. With -1, it is 0.01 times the tissue's unit of length.");
  t1.group = "Mechanics";
  t1.length_power = 1;
  all.insert(std::ranges::find(all, "mobility", &Parameter::name), t1);
  return all;
}

bool is_vertex_model(const Settings& settings) {
  return settings.has("t1_length");
}

std::vector<Assignment> tissue_choices(const Settings& settings, const TissueState& state) {
  const auto given_or = [&](const char* name, double usual) {
    return settings.number(name) < 0 ? usual : settings.number(name);
  };
  const double length = state.length;
  const double square = length * length;
  std::vector<Assignment> chosen;
  double stiffness = 0;
  if (state.tissue.box.is_flat()) {
    const double ka = given_or("ka", 1 / square);
    stiffness = settings.number("kp") > 0 ? settings.number("kp") : ka * square;
    chosen = {{"ka", ka}};
  } else {
    const double kv = given_or("kv", 1 / (square * square));
    const double ks = given_or("ks", 1 / square);
    stiffness = square * (ks > 0 ? ks : kv * square);
    chosen = {{"kv", kv}, {"ks", ks}};
  }
  // A random start loses its stress in a few times 1 / (mobility kp), and goes on creeping for ten.
  constexpr double relaxation = 25;
  constexpr double most_steps = 1e15;
  const double rate =
      settings.word("dynamics") == "fire" ? 0 : settings.number("mobility") * stiffness;
  const int64_t settle =
      settings.integer("settle") >= 0 ? settings.integer("settle")
      : rate == 0
          ? 0
          : settings.integer("ramp_steps") +
                std::llround(std::min(relaxation / rate / settings.number("dt"), most_steps));
  chosen.insert(chosen.end(), {{"temperature", given_or("temperature", 0.001 * length * length)},
                               {"tolerance", given_or("tolerance", 1e-4 * length)},
                               {"settle", settle}});
  if (is_vertex_model(settings)) {
    chosen.push_back({"t1_length", given_or("t1_length", 0.01 * length)});
    return chosen;
  }
  const std::string& edges = settings.word("edges");
  const bool is_free = edges == "auto" ? state.has_free_edges : edges == "free";
  const double radius = settings.number("cell_radius");
  chosen.insert(chosen.end(), {{"dimensions", std::to_string(state.tissue.box.dimensions())},
                               {"edges", is_free ? "free" : "confluent"}});
  if (is_free)
    chosen.insert(chosen.end(), {{"cell_radius", radius > 0 ? radius : state.cell_radius},
                                 {"edge_tension", given_or("edge_tension", 0.3 * length)}});
  return chosen;
}

Params tissue_params(const Settings& settings, size_t types) {
  const std::string& dynamics = settings.word("dynamics");
  const bool is_vertex = is_vertex_model(settings);
  const bool is_flat = is_vertex || settings.word("dimensions") != "3";
  const bool is_free = !is_vertex && settings.word("edges") == "free";
  if (is_free && !is_flat)
    fail("Only a flat tissue can have free edges. Set edges to confluent, or dimensions to 2.");
  const auto if_active = [&](const char* name) {
    return dynamics == "active" ? settings.number(name) : 0;
  };
  return {.ka = settings.number(is_flat ? "ka" : "kv"),
          .kp = settings.number(is_flat ? "kp" : "ks"),
          .types = types,
          .tensions = pipeline::for_each_pair(settings, "tension", types),
          .area0 = pipeline::for_each_type(settings, is_flat ? "area0" : "volume0", types),
          .p0 = pipeline::for_each_type(settings, is_flat ? "p0" : "s0", types),
          .v0 = pipeline::for_each_type(settings, "v0", types),
          .ramp_p0 = settings.number("ramp_p0"),
          .dynamics = dynamics == "active"     ? Dynamics::active
                      : dynamics == "brownian" ? Dynamics::brownian
                                               : Dynamics::fire,
          .dt = settings.number("dt"),
          .mobility = settings.number("mobility"),
          .dr = settings.number("dr"),
          .temperature = settings.number("temperature"),
          .tolerance = settings.number("tolerance"),
          .seed = static_cast<uint64_t>(settings.integer("seed")),
          .self_alignment = if_active("self_alignment"),
          .vicsek_alignment = if_active("vicsek_alignment"),
          .radius = is_free ? settings.number("cell_radius") : 0,
          .edge_tension = is_free ? settings.number("edge_tension") : 0,
          .t1_length = is_vertex ? settings.number("t1_length") : 0,
          .records_exchanges = settings.toggle("record_exchanges"),
          .strain = settings.number("strain"),
          .shear_rate = settings.number("shear_rate"),
          .strain_amplitude = settings.number("strain_amplitude"),
          .strain_period = settings.number("strain_period")};
}

}  // namespace corpuscle::tissue
