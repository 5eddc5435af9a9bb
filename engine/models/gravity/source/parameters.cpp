#include "gravity/source/parameters.hpp"

#include <algorithm>
#include <cmath>

#include "base/declare.hpp"
#include "base/strings.hpp"
#include "data/topology.hpp"
#include "gravity/gas/models.hpp"
#include "gravity/solver.hpp"

namespace corpuscle::gravity {
namespace {

struct UnitSystem {
  std::string name;
  double g;
  std::optional<BodyUnits> units;
};

const std::vector<UnitSystem>& unit_systems() {
  static const std::vector<UnitSystem> all{
      {"n-body", 1, std::nullopt},
      {"kpc-Msun-km/s", 4.30091727e-6, BodyUnits::named("kpc", "Msun", "km/s")},
      {"kpc-1e10Msun-km/s", 43009.1727, BodyUnits::named("kpc", "1e10 Msun", "km/s")},
      {"pc-Msun-km/s", 4.30091727e-3, BodyUnits::named("pc", "Msun", "km/s")},
      {"au-Msun-yr", 39.4769264, BodyUnits::named("au", "Msun", "au/yr")},
      {"SI", 6.6743e-11, BodyUnits{}}};
  return all;
}

const UnitSystem* chosen_units(const Settings& settings) {
  return find_by(unit_systems(), &UnitSystem::name, settings.word("units"));
}

/// Other bodies need another softening, step and scheme.
std::vector<Assignment> chosen_anew(const Value& /*value*/, double /*typical_spacing*/) {
  return {{"softening", -1.0},      {"dt", 0.0},
          {"method", "auto"},       {"integrator", "auto"},
          {"self_gravity", "auto"}, {"equation_of_state", "auto"}};
}

Parameters start_parameters() {
  std::vector<std::string> unit_names = mapped(unit_systems(), &UnitSystem::name);
  unit_names.insert(unit_names.begin(), "auto");
  std::vector<std::string> models{"plummer", "hernquist", "collapse", "galaxy", "merger"};
  for (const GasModel& each : gas_models()) models.emplace_back(each.name);
  const auto tilt = [](std::string name, std::vector<double> initial, std::string_view which) {
    return declare::vector(std::move(name), std::move(initial), {-360, 360}, {},
                           text("How the {} disc is turned out of the orbit's plane, as an axis "
                                "times an angle. With 0,0,0 it spins with the orbit.",
                                which),
                           {.dimension = Dimension::angle});
  };
  Parameters all{
      declare::choice("model", "plummer", models,
                      "A Plummer or Hernquist sphere, a cold sphere that collapses, a disc galaxy, "
                      "or a merger of two. Or of gas: Sod's shock tube, Sedov's blast, Evrard's "
                      "collapse, a rotating cloud, or a Kelvin-Helmholtz layer."),
      declare::automatic(declare::integer(
          "bodies", 0, {0, max_bodies}, {},
          "The number of bodies. With 0, it is 1,048,576 on a GPU and 8,192 on the "
          "CPU, or fewer if memory is short. The models evrard and cloud take 131,072 at most.")),
      declare::integer("seed", 1, {.low = 0}, {}, "Chooses the model's random numbers."),
      declare::number("mass", 1, {1e-30, 1e50}, {},
                      "The model's unit of mass: that of a sphere, or of the first disc."),
      declare::number("radius", 1, {1e-30, 1e30}, {},
                      "The model's unit of length: a sphere's virial radius, the cold sphere's "
                      "own, or the first disc's scale length."),
      declare::choice("units", "auto", unit_names,
                      "The units that the numbers are in, which give G. With auto, G is that of "
                      "the input's units if it states any, and else 1."),
      declare::automatic(declare::number(
          "g", 0, {0, 1e30}, {}, "The gravitational constant, or 0 for that of the units."))};
  for (Parameter& each : all) each.implies = each.name == "seed" ? nullptr : chosen_anew;
  const Parameters matter{
      declare::fraction("gas_fraction", 0, "The share of a galaxy's disc that is gas.",
                        {.only_when = {"model", "galaxy merger"}}),
      declare::choice("gas", "on", {"on", "off"},
                      "With off, gas is taken for stars, without pressure."),
      declare::choice(
          "periodic", "auto", {"auto", "on", "off"},
          "Whether the box repeats. With auto it does if the input or the model says so."),
      declare::toggle("static_box", false,
                      "Run a comoving snapshot as it stands, in a space that does not expand.")};
  Parameters orbit{
      declare::number("mass_ratio", 1, {0.01, 1}, {}, "The second galaxy's mass over the first's."),
      declare::number("pericentre", 4, {0.01, 1000}, {},
                      "The closest approach of two points on this orbit, in units of radius."),
      declare::number("eccentricity", 1, {0, 100}, {},
                      "The orbit's eccentricity: 1 is a parabola."),
      declare::number(
          "separation", 24, {0.01, 1e4}, {},
          "The distance at the start, in units of radius, or the apocentre if that is less."),
      tilt("first_tilt", {10, 0, 0}, "first"),
      tilt("second_tilt", {-30, 35, 0}, "second")};
  for (Parameter& each : orbit) each.only_when = {"model", "merger"};
  return declare::group("Start", all + matter + orbit, Effect::restart);
}

/// Null unless the run starts from a model of gas alone.
const GasModel* gas_model_of(const Settings& settings) {
  return settings.words("input").empty()
             ? find_by(gas_models(), &GasModel::name, settings.word("model"))
             : nullptr;
}

Parameters gas_parameters() {
  const Parameter law =
      declare::choice("equation_of_state", "auto", {"auto", "adiabatic", "isothermal"},
                      "Whether gas keeps its heat or its temperature. With auto it is adiabatic, "
                      "except in the cloud and the galaxies.");
  Parameters others{
      declare::number("gamma", 5.0 / 3, {1.0001, 3}, {1.01, 2},
                      "The adiabatic index. The pressure is (gamma - 1) times the density and the "
                      "internal energy."),
      declare::number("viscosity", 1, {0, 10}, {0, 3},
                      "The artificial viscosity's α in a shock. Its β is twice that, and away from "
                      "shocks α decays to a twentieth."),
      declare::number(
          "conductivity", 1, {0, 10}, {0, 2},
          "The artificial conductivity, which lets adiabatic gas mix across a contact."),
      declare::choice("kernel", "cubic", {"cubic", "wendland"},
                      "The M4 spline or Wendland's C2. Both end at two smoothing lengths."),
      declare::number("eta", 1.2, {1, 3}, {1, 2},
                      "The smoothing length in spacings of the particles. With 1.2, each has about "
                      "58 neighbours.")};
  // A run chooses the law only if it has gas.
  for (Parameter& each : others) each.only_when = {law.name, "adiabatic isothermal"};
  return declare::group("Gas", Parameters{law} + others);
}

}  // namespace

Parameters gravity_parameters() {
  constexpr Range masses{0, 1e50};
  constexpr Range lengths{1e-30, 1e30};
  const Parameters steps{
      declare::automatic(
          declare::number("dt", 0, {0, 1e30}, {1e-4, 0.25},
                          "The time step, or with block steps the longest. With 0, it is chosen "
                          "from the softening, the accelerations and any gas.")),
      declare::automatic(
          declare::number(
              "softening", -1, {-1, 1e30}, {1e-3, 0.5},
              "Plummer's softening length. With -1, it is the half-mass radius over the cube root "
              "of "
              "the number of bodies with mass, and 0 where a few bodies hold most of the mass.",
              {.length_power = 1}),
          -1),
      declare::number("theta", default_theta, {0, 2}, {0.2, 1.2},
                      "The tree's opening angle. Errors grow about as its third power, and 0 is "
                      "the direct sum.",
                      {.only_when = {"method", "auto tree"}}),
      declare::choice("method", "auto", {"auto", "tree", "direct"},
                      "The tree, or the direct sum. With auto, up to 2,048 bodies take the direct "
                      "sum, and more if most have no mass.",
                      {.only_when = {"integrator", "auto leapfrog blocks"}}),
      declare::choice("integrator", "auto", {"auto", "leapfrog", "blocks", "adaptive"},
                      "Leapfrog with one step for all, or with block steps, in which each body "
                      "halves the step as it needs; or an adaptive Hermite scheme on the direct "
                      "sum. With auto, a dt that is given is a fixed step. Otherwise a few bodies "
                      "take the adaptive scheme, and many take block steps."),
      declare::choice("self_gravity", "auto", {"auto", "on", "off"},
                      "Whether the bodies pull each other. With auto they do, but in the models "
                      "sod, sedov and kelvin_helmholtz.")};
  const Parameters fixed{
      declare::number("point_mass", 0, masses, {},
                      "A fixed point mass at the origin, softened as the bodies are."),
      declare::number("nfw_mass", 0, masses, {}, "A fixed NFW halo's 4π ρ0 rs³."),
      declare::number("nfw_radius", 1, lengths, {}, "That halo's scale radius rs."),
      declare::number("disc_mass", 0, masses, {},
                      "The mass of a fixed Miyamoto-Nagai disc in the plane z = 0."),
      declare::number("disc_radius", 1, {0, 1e30}, {}, "That disc's scale length a."),
      declare::number("disc_height", 0.1, lengths, {}, "That disc's scale height b.")};
  const Parameters ranks{
      declare::integer("most_drawn", int64_t{1} << 20, {1, max_particles}, {},
                       "With several ranks, the most bodies in a frame: every nth of the input."),
      declare::toggle("check_exchange", false,
                      "With several ranks, prove in each step that each got every cell and body "
                      "that it needed.",
                      {.keeps_frames = true})};
  return steps + gas_parameters() + start_parameters() + declare::group("Fixed potentials", fixed) +
         declare::group("Several ranks", ranks);
}

std::optional<BodyUnits> named_units(const Settings& settings) {
  const UnitSystem* chosen = chosen_units(settings);
  return chosen != nullptr ? chosen->units : std::nullopt;
}

void settle_units(const Settings& settings, Bodies& bodies, const Warn& warn) {
  const UnitSystem* chosen = chosen_units(settings);
  if (chosen != nullptr || settings.number("g") > 0) bodies.unit_problem.clear();
  const double g = settings.number("g") > 0 ? settings.number("g")
                   : chosen != nullptr      ? chosen->g
                                            : bodies.gravitational_constant.value_or(1);
  if (bodies.units && !bodies.units->gives(g) && (chosen != nullptr || settings.number("g") > 0)) {
    warn(text("{}: it states {}, but G is set to {:g}. Its numbers are not converted.",
              settings.words("input")[0], bodies.units->in_words(), g));
  }
  if (chosen != nullptr) bodies.units = chosen->units;
  if (bodies.units && !bodies.units->gives(g)) bodies.units.reset();
  bodies.gravitational_constant = g;
}

bool has_self_gravity(const Settings& settings) {
  const GasModel* model = gas_model_of(settings);
  const std::string& choice = settings.word("self_gravity");
  return choice == "auto" ? model == nullptr || model->has_self_gravity : choice == "on";
}

bool is_isothermal(const Settings& settings) {
  const std::string& choice = settings.word("equation_of_state");
  if (choice != "auto") return choice == "isothermal";
  const GasModel* model = gas_model_of(settings);
  return model != nullptr ? model->is_isothermal
                          : settings.words("input").empty() &&
                                is_one_of(settings.word("model"), "galaxy merger");
}

Params gravity_params(const Settings& settings, double g, double softening,
                      const GravityScheme& scheme) {
  return {
      g,
      softening,
      scheme.is_direct ? 0 : settings.number("theta"),
      {g * settings.number("point_mass"), softening, g * settings.number("nfw_mass"),
       settings.number("nfw_radius"), g * settings.number("disc_mass"),
       settings.number("disc_radius"), settings.number("disc_height")},
      settings.toggle("check_exchange"),
      has_self_gravity(settings),
      scheme.has_blocks,
      {settings.word("kernel") == "wendland", is_isothermal(settings), settings.number("eta"),
       settings.number("gamma"), settings.number("viscosity"), settings.number("conductivity")}};
}

}  // namespace corpuscle::gravity
