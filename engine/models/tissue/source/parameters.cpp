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
                           text("{}: one value, or one for each type. With none, cells keep those "
                                "of their file, or else have {}.",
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
  return {declare::choice(
              "model", "random", {"random", "hexagonal", "square", "bands", "disc", "cluster"},
              "Random points or a lattice, with types mixed at random; or random points with types "
              "in bands, in a disc, or mixed within a disc that type 0 surrounds.",
              {.implies = [](const Value&,
                             double) { return std::vector<Assignment>{{"types", int64_t{0}}}; }}),
          declare::choice("dimensions", "auto", {"auto", "2", "3"},
                          "With auto, a tissue is flat unless its file is periodic along z too and "
                          "its cells differ in z.",
                          {.implies = with_dimensions}),
          declare::automatic(declare::integer(
              "cells", 0, {0, max_cells}, {},
              "The number of cells, which a lattice rounds to whole rows. With 0, it "
              "is 4,096 on a GPU and 1,024 on the CPU.")),
          declare::automatic(declare::integer(
              "types", 0, {0, most_cell_types}, {},
              "The number of types, which count from 0. With 0, it is as many as the "
              "input or the model needs.")),
          declare::number("share", 0.5, {0, 1}, {},
                          "The share of a model's cells that are not of type 0.",
                          {.only_when = {"types", int64_t{2}}}),
          declare::automatic(
              declare::number("width", 0, {0, 1e12}, {},
                              "The box's side along x. With 0, it is the input's, or such that a "
                              "model's cells have a mean area of 1.")),
          declare::automatic(
              declare::number("height", 0, {0, 1e12}, {}, "The box's side along y, likewise.")),
          declare::automatic(declare::number("depth", 0, {0, 1e12}, {},
                                             "The box's side along z, likewise.",
                                             {.only_when = {"dimensions", "3"}})),
          declare::number(
              "wound", 0, {0, 1e12}, {},
              "Once a model has relaxed, the cells this near to its middle are removed.",
              {.implies = [](const Value&,
                             double) { return std::vector<Assignment>{{"edges", "auto"}}; }}),
          declare::integer("relax", 0, {0, 1e9}, {},
                           "Steps that a model takes unseen, so that step 0 is relaxed already."),
          declare::integer("seed", 1, {.low = 0}, {},
                           "Chooses the random numbers of the model and of the motion.")};
}

Parameters edge_parameters() {
  const Assignment is_free{"edges", "free"};
  return declare::group(
      "Edges",
      {declare::choice("edges", "auto", {"auto", "confluent", "free"},
                       "Whether cells fill the box, or end at a radius. With auto they are free if "
                       "the input has no periodic box, or a model has a wound.",
                       {.only_when = {"dimensions", "auto 2"}}),
       declare::automatic(declare::number("cell_radius", 0, {0, 1e12}, {0.5, 1.2},
                                          "How far a cell reaches from its point. With 0, it is "
                                          "that of the input, or 0.8 of a cell's width.",
                                          {.only_when = is_free})),
       left_to_program("edge_tension", 1e10, {0, 1},
                       "The energy for each length of free edge. With -1, it is 0.3 times the "
                       "tissue's unit of length.",
                       is_free)});
}

Parameters shear_parameters() {
  return declare::group(
      "Shear",
      {declare::number("strain", 0, {-1e6, 1e6}, {-1, 1},
                       "A step of shear. Each cell moves along x by this times its height, and so "
                       "do the box's images."),
       declare::number(
           "shear_rate", 0, {-1e6, 1e6}, {-0.05, 0.05},
           "How fast the strain grows. FIRE adds this times dt whenever it comes to rest."),
       declare::number("strain_amplitude", 0, {0, 1e6}, {0, 1},
                       "The height of a sine wave that is added to the strain."),
       declare::number("strain_period", 100, {1e-20, 1e20}, {1, 1000},
                       "The period of that wave.")});
}

Parameters record_parameters() {
  const Assignment has_window{"window", int64_t{1}};
  return declare::group(
      "Records",
      {declare::toggle("record_exchanges", false,
                       "Keep a table of the cells that become neighbours, with their times."),
       declare::integer("window", 0, {0, 1e15}, {},
                        "The steps between origins of time, over which the scattering function, "
                        "the overlap and χ4 are averaged. With 0, they are not measured."),
       declare::number("wavelength", 1, {1e-3, 1e6}, {0.5, 4},
                       "The wavelength of the scattering function, in widths of a cell.",
                       {.only_when = has_window}),
       declare::number("overlap_distance", 0.5, {1e-6, 1e6}, {0.1, 1},
                       "A cell overlaps its earlier self until it has moved by this many widths.",
                       {.only_when = has_window})});
}

}  // namespace

Parameters tissue_parameters() {
  const Assignment is_flat{"dimensions", "auto 2"};
  const Assignment is_solid{"dimensions", "3"};
  const Parameters motion{
      per_type("p0", "3.8", {3.4, 4.1},
               "The target shape index, perimeter over the root of area. Tissues melt near 3.81",
               is_flat),
      per_type(
          "s0", "5.4", {5, 5.8},
          "The target shape index, surface over volume to the power of 2/3. Tissues melt near 5.41",
          is_solid),
      per_type("v0", "0.1 in the tissue's unit of length", {0, 0.5}, "The speed of self-propulsion",
               {"dynamics", "active"}),
      declare::number("dr", 1, {0, 1e10}, {0.01, 10}, "The rotational diffusion of headings.",
                      {.only_when = {"dynamics", "active"}}),
      left_to_program("temperature", 1e20, {1e-5, 0.05},
                      "kT. With -1, it is 0.001 times the square of the tissue's unit of length.",
                      {"dynamics", "brownian"}),
      left_to_program("tolerance", 1e20, {1e-6, 0.01},
                      "FIRE rests once no force is larger than this. With -1, it is 0.0001 times "
                      "the tissue's unit of length.",
                      {"dynamics", "fire"}),
      declare::matrix("tension", "0", {-1e10, 1e10}, {0, 0.3},
                      "The energy for each length of edge, or area of face, between unlike types, "
                      "or a matrix such "
                      "as '0,0.05;0.05,0'. Each edge counts once, so it is twice cellGPU's.",
                      {.only_when = {"types", int64_t{2}}}),
      declare::choice("dynamics", "active", {"active", "brownian", "fire"},
                      "Self-propelled cells, Brownian motion, or minimisation by FIRE."),
      declare::number("dt", 0.01, {1e-20, 1e20}, {0.001, 0.1},
                      "The time step. FIRE's grows to ten times this.")};
  const Parameters mechanics{
      per_type("area0", "the square of the tissue's unit of length", {0.5, 2}, "The target area",
               is_flat),
      left_to_program("ka", 1e30, {0, 5},
                      "The stiffness of areas, in ka (A − A₀)². With -1, it is one over the square "
                      "of the tissue's unit of length.",
                      is_flat),
      declare::number("kp", 1, {0, 1e10}, {0, 5}, "The stiffness of perimeters, in kp (P − P₀)².",
                      {.only_when = is_flat}),
      per_type("volume0", "the cube of the tissue's unit of length", {0.5, 2}, "The target volume",
               is_solid),
      left_to_program("kv", 1e30, {0, 5},
                      "The stiffness of volumes, in kv (V − V₀)². With -1, it is one over the "
                      "fourth power of the tissue's unit of length.",
                      is_solid),
      left_to_program("ks", 1e30, {0, 5},
                      "The stiffness of surfaces, in ks (S − S₀)². With -1, it is one over the "
                      "square of the tissue's unit of length.",
                      is_solid),
      declare::number("mobility", 1, {0, 1e10}, {0.1, 5}, "The speed for each unit of force.",
                      {.only_when = {"dynamics", "active brownian"}})};
  const Parameters turnover{declare::number("division_rate", 0, {0, 1e10}, {0, 0.01},
                                            "How often each free cell divides, in a unit of time. "
                                            "Daughters inherit its type and targets.",
                                            {.only_when = {"dynamics", "active brownian"}}),
                            declare::number("death_rate", 0, {0, 1e10}, {0, 0.01},
                                            "How often each free cell dies, in a unit of time.",
                                            {.only_when = {"dynamics", "active brownian"}})};
  const Parameters alignment{
      declare::number("self_alignment", 0, {-1e10, 1e10}, {0, 5},
                      "The rate at which a heading turns toward its cell's velocity.",
                      {.only_when = {"dynamics", "active"}}),
      declare::number(
          "vicsek_alignment", 0, {-1e10, 1e10}, {0, 5},
          "The rate at which a heading turns toward the mean of its neighbours' headings.",
          {.only_when = {"dynamics", "active"}})};
  const Parameters protocol{
      declare::automatic(
          declare::integer(
              "settle", -1, {.low = -1}, {},
              "The step from which displacements and exchanges are measured. With -1, the "
              "start first relaxes for a time of 25 / (mobility kp), after any ramp."),
          -1),
      declare::integer(
          "ramp_steps", 0, {.low = 0}, {},
          "The first steps, over which shape indices go from ramp_p0 to their own values."),
      declare::number("ramp_p0", 3.6, {0, 1e10}, {}, "The shape index at the start of that ramp.",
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
  Parameter t1 = left_to_program("t1_length", 1e12, {0.001, 0.1},
                                 "An edge that is shorter turns by 90°, and becomes twice this "
                                 "long. With -1, it is 0.01 times the tissue's unit of length.");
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
  if (is_free && !is_flat) fail("Only a flat tissue can have free edges.");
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
