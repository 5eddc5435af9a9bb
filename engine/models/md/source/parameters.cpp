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
  Parameter parameter = declare::per_type(name, {}, allowed, usual,
                                          text("{}: one value, or one for each type. With none, it "
                                               "is the input's or the model's, or else {}.",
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

/// Those that turn the mixed values into the fluid's own.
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
            "The types {} and {} interact although one does not with itself, which is not "
            "simulated.",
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
          "The thermostat's temperature, and that of the velocities which atoms get if they have "
          "none. Without a thermostat, a change scales the velocities to it once."),
      declare::choice("thermostat", "none", {"none", "rescale", "bussi", "langevin"},
                      "None keeps the energy. Rescaling fixes the temperature, and Bussi and "
                      "Langevin are canonical."),
      declare::number("damping", 1, {1e-10, 1e20}, {0.05, 20},
                      "The thermostat's time of relaxation.",
                      {.only_when = {"thermostat", "bussi langevin"}}),
      declare::automatic(declare::number(
          "density", 0, {0, 1e10}, {0.01, 1.3},
          "Atoms in a unit of volume. With 0, it is the input's or the model's. In a "
          "run, the box follows a change gradually.")),
      declare::number("dt", 0.005, {1e-20, 1e20}, {0.0005, 0.015},
                      "The time step. FIRE's grows to ten times this."),
      declare::choice("dynamics", "verlet", {"verlet", "fire"},
                      "Velocity Verlet, or minimisation of the energy by FIRE."),
      declare::number("tolerance", 1e-3, {0, 1e20}, {1e-4, 1},
                      "FIRE rests once no force is larger than this.",
                      {.only_when = {"dynamics", "fire"}})};
  motion[0].only_when = motion[1].only_when = moves;
  motion[0].with_flag = {"scale_velocities", true};
  const Parameters pairs{
      declare::automatic(declare::number(
          "cutoff", 0, {0, 1e10}, {1.12, 5},
          "The distance at which pairs end. With 0, it is the input's, or else 2.5, or "
          "2.5 times the largest sigma if that is over 1.25 or under 0.8.")),
      declare::toggle("shift", false, "Shift the energy of a pair to 0 at the cutoff."),
      coefficient("epsilon", {0, 1e10}, {0, 3}, "The depth of a pair's well"),
      coefficient("sigma", {1e-6, 1e6}, {0.5, 1.5}, "The distance at which a pair's energy is 0"),
      coefficient("mass", {1e-10, 1e10}, {0.2, 10}, "An atom's mass"),
      declare::choice(
          "mixing", "geometric", {"geometric", "arithmetic"},
          "The mean that gives sigma between unlike types. That of epsilon is geometric."),
      declare::matrix("epsilon_factors", "1", {0, 1e10}, {0, 3},
                      "What multiplies the mixed epsilon: one number for all unlike types, or a "
                      "matrix such as '1,0.5;0.5,1'."),
      declare::matrix("sigma_factors", "1", {1e-6, 1e6}, {0.5, 1.5},
                      "What multiplies the mixed sigma, likewise.")};
  const Parameters bonds{
      coefficient("bond_k", {0, 1e10}, {10, 1000}, "K, in a bond's energy K (r − r₀)²"),
      coefficient("bond_r0", {0, 1e6}, {0.5, 1.5}, "A bond's r₀")};
  const Parameters protocol{
      declare::integer("settle", 0, {.low = 0}, {},
                       "The step from which means, g(r) and displacements are measured."),
      declare::integer("remove_drift", 0, {.low = 0}, {},
                       "The steps between removals of the total momentum, or 0 for none.",
                       {.only_when = moves}),
      declare::number("skin", 0.4, {1e-3, 10}, {0.1, 1},
                      "How far beyond the cutoff the lists of neighbours reach, in the smallest "
                      "sigma. It changes only the speed.",
                      {.keeps_frames = true})};
  const Parameters start{
      declare::choice(
          "model", "fcc", {"fcc", "droplet", "slab", "liquid", "mixture", "chains"},
          "An fcc lattice, a droplet or a slab of it, a liquid, Kob and Andersen's mixture, or "
          "bead-spring chains.",
          {.implies = chosen_anew}),
      declare::automatic(declare::integer(
          "atoms", 0, {0, max_md_atoms}, {},
          "The number of atoms. With 0, it is 32,000 on a GPU and 2,048 on the CPU.")),
      declare::integer("chain_length", 20, {2, 1e9}, {}, "The beads in each chain.",
                       {.only_when = {"model", "chains"}}),
      declare::integer(
          "seed", 1, {.low = 0}, {},
          "Chooses the random numbers of the model, the velocities and the thermostat."),
      declare::integer("types", 0, {0, most_atom_types}, {},
                       "The number of types of atom, which the input or the model sets."),
      declare::integer("bond_types", 0, {0, most_atom_types}, {},
                       "The number of types of bond, likewise."),
      declare::toggle("scale_velocities", false,
                      "Without a thermostat, scale an input's velocities to the temperature even "
                      "if that is 1. The flag --temperature sets this.")};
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
        "The cutoff of {:g} is over half of the box's side of {:g}. Lower it or the density, or "
        "use more atoms.",
        params.cutoff, side);
  if (std::max({params.box.x, params.box.y, params.box.z}) > 1e4 * params.smallest_sigma())
    fail("The box is over 10,000 sigma wide, where positions would be too coarse.");
  return params;
}

}  // namespace corpuscle::md
