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

/// Resets the softening, the time step and the scheme to automatic, since a new start needs its
/// own.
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
    return declare::vector(
        std::move(name), std::move(initial), {-360, 360}, {},
        text("The rotation of the {} galaxy's disc out of the orbital plane, as an axis times an "
             "angle in degrees. With 0,0,0, the disc spins in the same sense as the orbit.",
             which),
        {.dimension = Dimension::angle});
  };
  Parameters all{
      declare::choice(
          "model", "plummer", models,
          "The initial conditions when there is no input: a Plummer or Hernquist sphere, a cold "
          "collapse, a disc galaxy or a merger of two. The models of gas are Sod's shock tube, "
          "Sedov's blast wave, Evrard's collapse, a rotating cloud and a Kelvin-Helmholtz layer."),
      declare::automatic(declare::integer(
          "bodies", 0, {0, max_bodies}, {},
          "The number of bodies in the model. With 0, it is 1,048,576 on a GPU (131,072 for evrard "
          "and cloud) and 8,192 on the CPU, or fewer if memory is short.")),
      declare::integer("seed", 1, {.low = 0}, {},
                       "The seed of the random numbers from which the model is drawn."),
      declare::number("mass", 1, {1e-30, 1e50}, {},
                      "The model's unit of mass, which is the total mass of a sphere, or the mass "
                      "of the first galaxy's disc."),
      declare::number(
          "radius", 1, {1e-30, 1e30}, {},
          "The model's unit of length: the virial radius of a Plummer or Hernquist sphere, the "
          "radius of the cold sphere, or the scale length of the first galaxy's disc."),
      declare::choice(
          "units", "auto", unit_names,
          "The system of units, which sets G. The input's numbers are not converted. With auto, G "
          "follows from the units that the input states, or is 1 if it states none."),
      declare::automatic(declare::number(
          "g", 0, {0, 1e30}, {},
          "The gravitational constant G. With 0, it follows from the parameter units."))};
  for (Parameter& each : all) each.implies = each.name == "seed" ? nullptr : chosen_anew;
  const Parameters matter{
      declare::fraction("gas_fraction", 0, "The fraction of a galaxy's disc that is gas.",
                        {.only_when = {"model", "galaxy merger"}}),
      declare::choice("gas", "on", {"on", "off"},
                      "Whether gas particles feel hydrodynamic (SPH) forces. With off, they move "
                      "like stars, without pressure."),
      declare::choice("periodic", "auto", {"auto", "on", "off"},
                      "Whether the box has periodic boundary conditions. With auto, the input or "
                      "the model decides."),
      declare::toggle(
          "static_box", false,
          "Run a cosmological snapshot in a box that does not expand, with its comoving "
          "coordinates as they are. Without this, such a snapshot is refused.")};
  Parameters orbit{
      declare::number("mass_ratio", 1, {0.01, 1}, {},
                      "The mass of the second galaxy divided by that of the first."),
      declare::number("pericentre", 4, {0.01, 1000}, {},
                      "The closest approach of the two galaxies if they were point masses on a "
                      "Kepler orbit, in units of the parameter radius."),
      declare::number("eccentricity", 1, {0, 100}, {},
                      "The eccentricity of the galaxies' orbit: below 1 an ellipse, 1 a parabola, "
                      "and above 1 a hyperbola."),
      declare::number("separation", 24, {0.01, 1e4}, {},
                      "The initial distance between the galaxies, in units of the parameter "
                      "radius. If the orbit's apocentre is smaller, they start there."),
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
                      "Whether the gas is adiabatic or isothermal. With auto, it is isothermal in "
                      "the models cloud, galaxy and merger, and otherwise adiabatic.");
  Parameters others{
      declare::number("gamma", 5.0 / 3, {1.0001, 3}, {1.01, 2},
                      "The adiabatic index of the gas. The pressure is (gamma - 1) times the "
                      "density times the specific internal energy."),
      declare::number("viscosity", 1, {0, 10}, {0, 3},
                      "The coefficient α of the artificial viscosity in a shock. Away from shocks "
                      "α decays to a twentieth of this value, while β stays at twice this value."),
      declare::number("conductivity", 1, {0, 10}, {0, 2},
                      "The coefficient of the artificial thermal conductivity, which lets "
                      "adiabatic gas mix across a contact discontinuity. With 0, there is none."),
      declare::choice("kernel", "cubic", {"cubic", "wendland"},
                      "The SPH smoothing kernel: the cubic (M4) spline or Wendland C2. Both reach "
                      "to two smoothing lengths."),
      declare::number("eta", 1.2, {1, 3}, {1, 2},
                      "The SPH smoothing length, in units of the local spacing of the particles. "
                      "With 1.2, each particle has about 58 neighbours.")};
  // A run resolves equation_of_state from auto only if it has gas, so these are otherwise hidden.
  for (Parameter& each : others) each.only_when = {law.name, "adiabatic isothermal"};
  return declare::group("Gas", Parameters{law} + others);
}

}  // namespace

Parameters gravity_parameters() {
  constexpr Range masses{0, 1e50};
  constexpr Range lengths{1e-30, 1e30};
  const Parameters steps{
      declare::automatic(declare::number(
          "dt", 0, {0, 1e30}, {1e-4, 0.25},
          "The time step, or with block time steps the longest one. With 0, it is chosen from the "
          "softening length, the accelerations and the Courant condition of any gas.")),
      declare::automatic(
          declare::number("softening", -1, {-1, 1e30}, {1e-3, 0.5},
                          "The Plummer softening length. With -1, it is the input's own, or else "
                          "the half-mass radius over the cube root of the number of bodies with "
                          "mass, or 0 if a few bodies hold most of the mass.",
                          {.length_power = 1}),
          -1),
      declare::number("theta", default_theta, {0, 2}, {0.2, 1.2},
                      "The opening angle of the tree. Force errors grow about as its cube, and 0 "
                      "gives the direct sum.",
                      {.only_when = {"method", "auto tree"}}),
      declare::choice(
          "method", "auto", {"auto", "tree", "direct"},
          "How forces are computed: by a tree or by direct summation. With auto, direct summation "
          "is used for up to 2,048 bodies, or for more if most of them have no mass.",
          {.only_when = {"integrator", "auto leapfrog blocks"}}),
      declare::choice(
          "integrator", "auto", {"auto", "leapfrog", "blocks", "adaptive"},
          "The time integrator: leapfrog has one time step for all bodies, blocks gives each body "
          "its own block time step, and adaptive is a Hermite scheme with direct summation. With "
          "auto, it is leapfrog if dt is given, and otherwise adaptive for a few bodies and blocks "
          "for many (or leapfrog, for gravity alone on several MPI ranks)."),
      declare::choice("self_gravity", "auto", {"auto", "on", "off"},
                      "Whether the bodies attract each other. With auto they do, except in the "
                      "models sod, sedov and kelvin_helmholtz.")};
  const Parameters fixed{
      declare::number("point_mass", 0, masses, {},
                      "The mass of a fixed point at the origin, or 0 for none. It has the same "
                      "softening length as the bodies."),
      declare::number(
          "nfw_mass", 0, masses, {},
          "The characteristic mass 4π ρ0 rs³ of a fixed NFW halo at the origin, or 0 for no halo."),
      declare::number("nfw_radius", 1, lengths, {}, "The scale radius rs of the fixed NFW halo."),
      declare::number(
          "disc_mass", 0, masses, {},
          "The mass of a fixed Miyamoto-Nagai disc in the plane z = 0, or 0 for no disc."),
      declare::number("disc_radius", 1, {0, 1e30}, {},
                      "The scale length a of the fixed Miyamoto-Nagai disc."),
      declare::number("disc_height", 0.1, lengths, {},
                      "The scale height b of the fixed Miyamoto-Nagai disc.")};
  const Parameters ranks{
      declare::integer("most_drawn", int64_t{1} << 20, {1, max_particles}, {},
                       "With several MPI ranks, the largest number of bodies that are drawn. Of a "
                       "larger system, every nth body is drawn."),
      declare::toggle("check_exchange", false,
                      "With several MPI ranks, check in each step that every rank received all the "
                      "tree cells and bodies that its forces need.",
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
