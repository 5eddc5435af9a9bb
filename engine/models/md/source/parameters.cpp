#include "md/source/parameters.hpp"

#include <algorithm>

#include "base/declare.hpp"
#include "base/strings.hpp"
#include "pipeline/simulation/simulation.hpp"

namespace corpuscle::md {
namespace {

const std::map<std::string, double>& usual_coefficients() {
  static const std::map<std::string, double> all{
      {"mass", 1}, {"epsilon", 1}, {"sigma", 1}, {"bond_k", 200}, {"bond_r0", 0.97}};
  return all;
}

Parameter coefficient(const std::string& name, Range allowed, Range usual,
                      std::string_view meaning) {
  Parameter parameter =
      declare::per_type(name, {}, allowed, usual,
                        text("{}. Give one value, or one for each type; if none is given, it is "
                             "taken from the input or the model, or else is {}.",
                             meaning, usual_coefficients().at(name)));
  if (name.starts_with("bond_")) parameter.type_count = "bond_types";
  return parameter;
}

std::vector<Assignment> chosen_anew(const Value& /*value*/, double /*typical_spacing*/) {
  std::vector<Assignment> values{{"density", 0.0},
                                 {"types", int64_t{0}},
                                 {"bond_types", int64_t{0}},
                                 {"epsilon_factors", "1"},
                                 {"sigma_factors", "1"}};
  for (const auto& [name, usual] : usual_coefficients())
    values.push_back({name, std::vector<double>()});
  return values;
}

dvec2 mixed(const Settings& settings, dvec2 a, dvec2 b) {
  return {std::sqrt(a.x * b.x),
          settings.word("mixing") == "geometric" ? std::sqrt(a.y * b.y) : (a.y + b.y) / 2};
}

/// The factors that turn the mixing rule's values into the fluid's own: of epsilon if `which` is 0,
/// and of sigma if it is 1.
Matrix factors_for(const Settings& settings, const Fluid& fluid, int which) {
  const size_t types = fluid.type_count;
  Matrix factors(types, std::vector(types, 1.0));
  for (size_t a = 0; a < types; ++a) {
    for (size_t b = 0; b < a; ++b) {
      const double usual =
          mixed(settings, fluid.pairs[a * types + a], fluid.pairs[b * types + b])[which];
      const double own = fluid.pairs[a * types + b][which];
      if (usual == 0 && own != 0)
        fail(
            "The types {} and {} interact, although one of them has an epsilon of 0 with itself. "
            "That cannot be simulated, so give that type a small epsilon in the input.",
            b + 1, a + 1);
      if (std::abs(own - usual) > 1e-14 * usual) factors[a][b] = factors[b][a] = own / usual;
    }
  }
  return factors;
}

}  // namespace

Parameters md_parameters() {
  const Assignment moves{"dynamics", "verlet"};
  Parameters motion{
      declare::number(
          "temperature", 1, {0, 1e10}, {0, 3},
          "The thermostat's target temperature, which also sets the initial velocities of atoms "
          "that have none. Without a thermostat, changing it rescales the velocities once."),
      declare::choice("thermostat", "none", {"none", "rescale", "bussi", "langevin"},
                      "The thermostat. With none, the energy is conserved (NVE); rescale scales "
                      "the velocities to the exact temperature in each step; bussi (stochastic "
                      "velocity rescaling) and langevin sample the canonical ensemble (NVT)."),
      declare::number("damping", 1, {1e-10, 1e20}, {0.05, 20},
                      "The relaxation time of the Bussi or Langevin thermostat.",
                      {.only_when = {"thermostat", "bussi langevin"}}),
      declare::automatic(
          declare::number("density", 0, {0, 1e10}, {0.01, 1.3},
                          "The number density of atoms. With 0, it is taken from the input or the "
                          "model. If it is changed during a run, the box is resized gradually.")),
      declare::number(
          "dt", 0.005, {1e-20, 1e20}, {0.0005, 0.015},
          "The time step. In a FIRE minimisation, the step may grow to ten times this value."),
      declare::choice("dynamics", "verlet", {"verlet", "fire"},
                      "How the atoms move: by velocity Verlet integration, or by energy "
                      "minimisation with FIRE."),
      declare::number(
          "tolerance", 1e-3, {0, 1e20}, {1e-4, 1},
          "The force tolerance of a FIRE minimisation, which stops once no force is larger.",
          {.only_when = {"dynamics", "fire"}})};
  motion[0].only_when = motion[1].only_when = moves;
  motion[0].with_flag = {"scale_velocities", true};
  const Parameters pairs{
      declare::automatic(declare::number(
          "cutoff", 0, {0, 1e10}, {1.12, 5},
          "The cutoff distance of the Lennard-Jones potential. With 0, it is taken from the input, "
          "or else is 2.5 (times the largest sigma, if that is under 0.8 or over 1.25).")),
      declare::toggle("shift", false, "Shift the pair potential so that it is 0 at the cutoff."),
      coefficient("epsilon", {0, 1e10}, {0, 3}, "The depth ε of the Lennard-Jones well"),
      coefficient("sigma", {1e-6, 1e6}, {0.5, 1.5},
                  "The distance σ at which the Lennard-Jones potential is 0"),
      coefficient("mass", {1e-10, 1e10}, {0.2, 10}, "The mass of an atom"),
      declare::choice("mixing", "geometric", {"geometric", "arithmetic"},
                      "The mixing rule for sigma between unlike types, where arithmetic is the "
                      "Lorentz-Berthelot rule. Epsilon always takes the geometric mean."),
      declare::matrix("epsilon_factors", "1", {0, 1e10}, {0, 3},
                      "Factors on the epsilon that the mixing rule gives: one number for all pairs "
                      "of unlike types, or a matrix over the types, such as '1,0.5;0.5,1'."),
      declare::matrix("sigma_factors", "1", {1e-6, 1e6}, {0.5, 1.5},
                      "Factors on the sigma that the mixing rule gives: one number for all pairs "
                      "of unlike types, or a matrix over the types, such as '1,0.9;0.9,1'.")};
  const Parameters bonds{
      coefficient("bond_k", {0, 1e10}, {10, 1000},
                  "The spring constant K in the harmonic bond energy K (r − r₀)²"),
      coefficient("bond_r0", {0, 1e6}, {0.5, 1.5},
                  "The rest length r₀ in the harmonic bond energy K (r − r₀)²")};
  const Parameters protocol{
      declare::integer("settle", 0, {.low = 0}, {},
                       "The number of equilibration steps. Averages, g(r) and displacements are "
                       "measured from this step on."),
      declare::integer("remove_drift", 0, {.low = 0}, {},
                       "The number of steps between removals of the centre-of-mass momentum. With "
                       "0, it is never removed.",
                       {.only_when = moves}),
      declare::number("skin", 0.4, {1e-3, 10}, {0.1, 1},
                      "The skin of the neighbour list: how far the list reaches beyond the cutoff, "
                      "in units of the smallest sigma. It affects only the speed of the run.",
                      {.keeps_frames = true})};
  const Parameters start{
      declare::choice("model", "fcc", {"fcc", "droplet", "slab", "liquid", "mixture", "chains"},
                      "The initial configuration when there is no input: an fcc lattice, a droplet "
                      "or a slab cut from that lattice, a liquid, the Kob-Andersen binary mixture, "
                      "or bead-spring chains.",
                      {.implies = chosen_anew}),
      declare::automatic(declare::integer(
          "atoms", 0, {0, max_md_atoms}, {},
          "The number of atoms in the model. With 0, it is 32,000 on a GPU and 2,048 on the CPU.")),
      declare::integer("chain_length", 20, {2, 1e9}, {}, "The number of beads in each chain.",
                       {.only_when = {"model", "chains"}}),
      declare::integer("seed", 1, {.low = 0}, {},
                       "The seed of the random numbers for the model, the initial velocities and "
                       "the thermostat."),
      declare::integer(
          "types", 0, {0, most_atom_types}, {},
          "The number of atom types. Leave it at 0, since the input or the model sets it."),
      declare::integer(
          "bond_types", 0, {0, most_atom_types}, {},
          "The number of bond types. Leave it at 0, since the input or the model sets it."),
      declare::toggle(
          "scale_velocities", false,
          "Without a thermostat, rescale the input's velocities to the temperature even if that "
          "has its default value of 1. The flag --temperature turns this on.")};
  Parameters all = motion + declare::group("Pairs", pairs) + declare::group("Bonds", bonds) +
                   declare::group("Protocol", protocol) +
                   declare::group("Start", start, Effect::restart);
  for (Parameter& each : all) {
    each.first_type = 1;
    if (each.name == "mixing" || each.name.ends_with("_factors"))
      each.only_when = {"types", int64_t{2}};
    if (each.group == "Bonds") each.only_when = {"bond_types", int64_t{1}};
    if (is_one_of(each.name, "cutoff sigma bond_r0")) each.length_power = 1;
    if (each.name == "density") each.length_power = -3;
  }
  return all;
}

double md_length(const Settings& settings, const Fluid& fluid) {
  const auto* own = find_in(fluid.coefficients, "sigma");
  const double sigma = !settings.numbers("sigma").empty()
                           ? std::ranges::max(settings.numbers("sigma"))
                       : own != nullptr ? std::ranges::max(*own)
                                        : 1;
  return sigma < 0.8 || sigma > 1.25 ? sigma : 1;
}

double usual_cutoff(const Settings& settings, const Fluid& fluid) {
  return fluid.cutoff > 0 ? fluid.cutoff : 2.5 * md_length(settings, fluid);
}

std::vector<Assignment> md_choices(const Settings& settings, const Fluid& fluid) {
  for (const auto& [name, count] :
       {std::pair("types", fluid.type_count), std::pair("bond_types", fluid.bond_type_count)}) {
    if (settings.integer(name) != 0 && settings.integer(name) != static_cast<int64_t>(count))
      fail("{} is {}, but the atoms have {}. Leave it at 0.", name, settings.integer(name), count);
  }
  std::vector<Assignment> own{
      {"types", static_cast<int64_t>(fluid.type_count)},
      {"bond_types", static_cast<int64_t>(fluid.bond_type_count)},
      {"density", static_cast<double>(fluid.size()) / (fluid.box.x * fluid.box.y * fluid.box.z)},
      {"cutoff", usual_cutoff(settings, fluid)}};
  for (const auto& [name, usual] : usual_coefficients()) {
    const auto* found = find_in(fluid.coefficients, name);
    if (found != nullptr || !name.starts_with("bond_") || !fluid.bonds.empty())
      own.push_back({name, found != nullptr ? *found : std::vector{usual}});
  }
  for (int which = 0; which < 2 && fluid.pairs.size() > 1; ++which) {
    own.push_back({which == 0 ? "epsilon_factors" : "sigma_factors",
                   matrix_to_text(factors_for(settings, fluid, which))});
  }
  for (auto& [name, value] : own) {
    const Parameter& parameter = settings.parameter(name);
    value = settings[name] == parameter.initial ? parameter.checked(value) : settings[name];
  }
  return own;
}

Params md_params(const Settings& settings, const Fluid& fluid) {
  const size_t types = fluid.type_count;
  const auto each = [&](const char* name) {
    return pipeline::for_each_type(settings, name, types);
  };
  const double scale = std::cbrt(static_cast<double>(fluid.size()) / settings.number("density") /
                                 (fluid.box.x * fluid.box.y * fluid.box.z));
  const std::vector<std::string>& thermostats = settings.parameter("thermostat").choices;
  Params params{
      .box = std::abs(scale - 1) < 1e-14 ? fluid.box : scale * fluid.box,
      .masses = each("mass"),
      .cutoff = settings.number("cutoff"),
      .is_shifted = settings.toggle("shift"),
      .dt = settings.number("dt"),
      .thermostat = static_cast<Thermostat>(
          std::ranges::find(thermostats, settings.word("thermostat")) - thermostats.begin()),
      .temperature = settings.number("temperature"),
      .damping = settings.number("damping"),
      .drift_interval = settings.integer("remove_drift"),
      .minimises = settings.word("dynamics") == "fire",
      .tolerance = settings.number("tolerance"),
      .seed = static_cast<uint64_t>(settings.integer("seed"))};
  const std::vector epsilons = each("epsilon");
  const std::vector sigmas = each("sigma");
  const std::vector epsilon_factors = pipeline::for_each_pair(settings, "epsilon_factors", types);
  const std::vector sigma_factors = pipeline::for_each_pair(settings, "sigma_factors", types);
  for (size_t k = 0; k < types * types; ++k) {
    params.pairs.push_back(mixed(settings, {epsilons[k / types], sigmas[k / types]},
                                 {epsilons[k % types], sigmas[k % types]}) *
                           dvec2(epsilon_factors[k], sigma_factors[k]));
  }
  for (size_t type = 0; type < fluid.bond_type_count && !fluid.bonds.empty(); ++type) {
    params.bonds.emplace_back(
        pipeline::for_each_type(settings, "bond_k", fluid.bond_type_count)[type],
        pipeline::for_each_type(settings, "bond_r0", fluid.bond_type_count)[type]);
  }
  params.skin = settings.number("skin") * params.smallest_sigma();
  const double side = std::min({params.box.x, params.box.y, params.box.z});
  if (params.cutoff > side / 2 * (1 + 1e-12))
    fail(
        "The cutoff of {:g} is over half of the box's side of {:g}. Lower the cutoff or the "
        "density, or use more atoms.",
        params.cutoff, side);
  if (std::max({params.box.x, params.box.y, params.box.z}) > 1e4 * params.smallest_sigma())
    fail(
        "The box is over 10,000 sigma wide, so positions would be stored too coarsely. Raise the "
        "density, or check that sigma is in the input's units.");
  return params;
}

}  // namespace corpuscle::md
