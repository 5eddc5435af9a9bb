#include "tissue/source/parameters.hpp"

#include <algorithm>
#include <cmath>

#include "base/declare.hpp"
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

Parameters start_parameters() {
  return {declare::choice(
              "model", "random", {"random", "hexagonal", "square", "bands", "disc"},
              "Random points or a lattice, with types mixed at random; or random points with types "
              "in bands, or in a disc.",
              {.implies = [](const Value&,
                             double) { return std::vector<Assignment>{{"types", int64_t{0}}}; }}),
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
          declare::integer("relax", 0, {0, 1e9}, {},
                           "Steps that a model takes unseen, so that step 0 is relaxed already."),
          declare::integer("seed", 1, {.low = 0}, {},
                           "Chooses the random numbers of the model and of the motion.")};
}

}  // namespace

Parameters tissue_parameters() {
  const Parameters motion{
      per_type("p0", "3.8", {3.4, 4.1},
               "The target shape index, perimeter over the root of area. Tissues melt near 3.81"),
      per_type("v0", "0.1 in the tissue's unit of length", {0, 0.5}, "The speed of self-propulsion",
               {"dynamics", "active"}),
      declare::number("dr", 1, {0, 1e10}, {0.01, 10}, "The rotational diffusion of headings.",
                      {.only_when = {"dynamics", "active"}}),
      declare::automatic(
          declare::number(
              "temperature", -1, {-1, 1e20}, {1e-5, 0.05},
              "kT. With -1, it is 0.001 times the square of the tissue's unit of length.",
              {.only_when = {"dynamics", "brownian"}}),
          -1),
      declare::automatic(
          declare::number(
              "tolerance", -1, {-1, 1e20}, {1e-6, 0.01},
              "FIRE rests once no force is larger than this. With -1, it is 0.0001 times "
              "the tissue's unit of length.",
              {.only_when = {"dynamics", "fire"}}),
          -1),
      declare::matrix("tension", "0", {-1e10, 1e10}, {0, 0.3},
                      "The energy for each length of edge between unlike types, or a matrix such "
                      "as '0,0.05;0.05,0'. Each edge counts once, so it is twice cellGPU's.",
                      {.only_when = {"types", int64_t{2}}}),
      declare::choice("dynamics", "active", {"active", "brownian", "fire"},
                      "Self-propelled cells, Brownian motion, or minimisation by FIRE."),
      declare::number("dt", 0.01, {1e-20, 1e20}, {0.001, 0.1},
                      "The time step. FIRE's grows to ten times this.")};
  const Parameters mechanics{
      per_type("area0", "the square of the tissue's unit of length", {0.5, 2}, "The target area"),
      declare::automatic(
          declare::number(
              "ka", -1, {-1, 1e30}, {0, 5},
              "The stiffness of areas, in ka (A − A₀)². With -1, it is one over the square "
              "of the tissue's unit of length."),
          -1),
      declare::number("kp", 1, {0, 1e10}, {0, 5}, "The stiffness of perimeters, in kp (P − P₀)²."),
      declare::number("mobility", 1, {0, 1e10}, {0.1, 5}, "The speed for each unit of force.",
                      {.only_when = {"dynamics", "active brownian"}})};
  const Parameters turnover{declare::number("division_rate", 0, {0, 1e10}, {0, 0.01},
                                            "How often each free cell divides, in a unit of time. "
                                            "Daughters inherit its type and targets.",
                                            {.only_when = {"dynamics", "active brownian"}}),
                            declare::number("death_rate", 0, {0, 1e10}, {0, 0.01},
                                            "How often each free cell dies, in a unit of time.",
                                            {.only_when = {"dynamics", "active brownian"}})};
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
  Parameters all = motion + declare::group("Mechanics", mechanics) +
                   declare::group("Division and death", turnover) +
                   declare::group("Protocol", protocol) +
                   declare::group("Start", start_parameters(), Effect::restart);
  for (const auto& [name, power] : {std::pair("v0", 1),
                                    {"temperature", 2},
                                    {"tolerance", 1},
                                    {"tension", 1},
                                    {"area0", 2},
                                    {"ka", -2}})
    find_by(all, &Parameter::name, name)->length_power = power;
  return all;
}

std::vector<Assignment> tissue_choices(const Settings& settings, double length) {
  const auto given_or = [&](const char* name, double usual) {
    return settings.number(name) < 0 ? usual : settings.number(name);
  };
  // A random start loses its stress in a few times 1 / (mobility kp), and goes on creeping for ten.
  constexpr double relaxation = 25;
  constexpr double most_steps = 1e15;
  const double ka = given_or("ka", 1 / (length * length));
  const double stiffness = settings.number("kp") > 0 ? settings.number("kp") : ka * length * length;
  const double rate =
      settings.word("dynamics") == "fire" ? 0 : settings.number("mobility") * stiffness;
  const int64_t settle =
      settings.integer("settle") >= 0 ? settings.integer("settle")
      : rate == 0
          ? 0
          : settings.integer("ramp_steps") +
                std::llround(std::min(relaxation / rate / settings.number("dt"), most_steps));
  return {{"ka", ka},
          {"temperature", given_or("temperature", 0.001 * length * length)},
          {"tolerance", given_or("tolerance", 1e-4 * length)},
          {"settle", settle}};
}

Params tissue_params(const Settings& settings, size_t types) {
  const std::string& dynamics = settings.word("dynamics");
  return {.ka = settings.number("ka"),
          .kp = settings.number("kp"),
          .types = types,
          .tensions = pipeline::for_each_pair(settings, "tension", types),
          .area0 = pipeline::for_each_type(settings, "area0", types),
          .p0 = pipeline::for_each_type(settings, "p0", types),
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
          .seed = static_cast<uint64_t>(settings.integer("seed"))};
}

}  // namespace corpuscle::tissue
