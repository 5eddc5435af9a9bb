#include "md/source/state.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "io/fluid/fluid_files.hpp"
#include "io/toml/edit_text.hpp"
#include "md/models.hpp"
#include "md/tables.hpp"
#include "molecule/chemistry/elements.hpp"

namespace corpuscle::md {
namespace {

template <class Visit>
void for_each_member(Visit visit) {
  visit("places", &AtomState::place);
  visit("types", &AtomState::type);
  visit("velocities", &AtomState::velocity);
  visit("images", &AtomState::image);
  visit("origins", &AtomState::origin);
}

Fluid model_fluid(const Settings& settings, const Device& device) {
  const size_t atoms = settings.integer("atoms") > 0 ? settings.integer("atoms")
                       : device.is_host()            ? 2048
                                                     : 32'000;
  if (atoms < 2) fail("At least two atoms are needed.");
  constexpr size_t bytes_an_atom = 900;
  device.expect_room(bytes_an_atom * atoms, counted(atoms, "atom"));
  return make_fluid({settings.word("model"), atoms, settings.number("density"),
                     static_cast<size_t>(settings.integer("chain_length")),
                     static_cast<uint64_t>(settings.integer("seed"))});
}

/// An old checkpoint has no array `temperature`, and keeps the value only in its settings.
double saved_temperature(const io::Checkpoint& saved) {
  if (saved.arrays.contains("temperature")) return saved.get<double>("temperature", 1)[0];
  const Edit edit = io::edit_from_text(saved.settings);
  const auto* found = find_by(edit.values, &Assignment::name, "temperature");
  return found == nullptr ? 1 : parse_number(to_text(found->value)).value_or(1);
}

}  // namespace

MdState starting_md(const Settings& settings, const Device& device, const Warn& warn,
                    const Progress& progress) {
  const std::vector<std::string>& input = settings.words("input");
  MdState state{input.empty()
                    ? model_fluid(settings, device)
                    : io::read_fluid(input[0], settings.word("input_format"), warn, progress)};
  Fluid& fluid = state.fluid;
  if (fluid.size() > max_md_atoms)
    fail("There are {} atoms, and the limit is {}.", with_commas(fluid.size()),
         with_commas(max_md_atoms));
  if (!fluid.bonds.empty() && !fluid.coefficients.contains("bond_k") &&
      (settings.numbers("bond_k").empty() || settings.numbers("bond_r0").empty())) {
    fail("{}: it has bonds but no Bond Coeffs. Give bond_k and bond_r0 for harmonic bonds.",
         input[0]);
  }
  state.needs_velocities = fluid.velocities.empty();
  for (size_t i = 0; i < fluid.size(); ++i) {
    state.atoms.push_back({.type = fluid.types[i],
                           .velocity = state.needs_velocities ? dvec3(0) : fluid.velocities[i]});
    state.atoms.back().move_to((fluid.positions[i] - fluid.corner) / fluid.box);
  }
  find_molecules(state.atoms, fluid.bonds, true);
  for (AtomState& atom : state.atoms) atom.origin = atom.in_boxes();
  state.history.clock.known_time = fluid.time;
  if (settings.toggle("scale_velocities")) state.history.temperature = NAN;
  return state;
}

bool seems_in_angstroms(const Fluid& fluid, double closest) {
  size_t elements = fluid.elements;
  if (const auto* masses = find_in(fluid.coefficients, "mass");
      elements == 0 && masses != nullptr) {
    const auto is_atomic = [](double mass) {
      return molecule::element_by_mass(static_cast<float>(mass), 0.1F) != 0;
    };
    // Reduced masses are whole numbers, and atomic ones are not.
    const auto has_decimals = [](double mass) { return mass != std::round(mass); };
    if (std::ranges::all_of(*masses, is_atomic) && std::ranges::any_of(*masses, has_decimals))
      elements = masses->size();
  }
  // Diamond has 0.176 atoms in a cubic ångström. One name, often Ar, may just be a label, but then
  // some atoms are about one sigma apart.
  constexpr double densest_matter = 0.2;
  constexpr double shortest_bond = 1.35;
  constexpr size_t fewest_atoms = 16;
  const double density =
      static_cast<double>(fluid.size()) / (fluid.box.x * fluid.box.y * fluid.box.z);
  return density < densest_matter && fluid.size() >= fewest_atoms &&
         (elements > 1 || (elements == 1 && closest > shortest_bond));
}

io::Checkpoint md_checkpoint(const Fluid& fluid, const std::vector<AtomState>& atoms,
                             const MdHistory& history) {
  io::Checkpoint saved;
  for_each_member([&]<class T>(const char* name, T AtomState::* member) {
    std::vector<T> values = mapped(atoms, member);
    saved.put(name, values);
  });
  saved.put("ids", fluid.ids);
  if (!fluid.molecules.empty()) saved.put("molecules", fluid.molecules);
  if (!fluid.bonds.empty()) saved.put("bonds", fluid.bonds);
  saved.put("boxes", std::vector{fluid.box, fluid.corner, history.box});
  saved.put("counts", std::vector{history.step, history.clock.known_step, history.fire.downhill,
                                  static_cast<int64_t>(fluid.type_count),
                                  static_cast<int64_t>(fluid.bond_type_count)});
  saved.put("clock", std::vector{history.clock.known_time, history.clock.dt, history.fire.stride,
                                 history.fire.mixing});
  const MdMeans& means = history.means;
  saved.put("means",
            std::vector{means.samples, means.temperature, means.potential_energy, means.pressure});
  saved.put("rdf", means.rdf);
  saved.put("measured_laws", history.measured_params);
  saved.put("temperature", std::vector{history.temperature});
  return saved;
}

MdState resumed_md(const io::Checkpoint& saved) {
  const std::vector boxes = saved.get<dvec3>("boxes", 3);
  const std::vector counts = saved.get<int64_t>("counts", 5);
  const std::vector clock = saved.get<double>("clock", 4);
  const std::vector means = saved.get<double>("means", 4);
  MdState state{
      .fluid = {.box = boxes[0],
                .corner = boxes[1],
                .ids = saved.get<int64_t>("ids"),
                .type_count = static_cast<size_t>(counts[3]),
                .bond_type_count = static_cast<size_t>(counts[4])},
      .history = {counts[0],
                  {counts[1], clock[0], clock[1]},
                  boxes[2],
                  {clock[2], clock[3], counts[2]},
                  {means[0], means[1], means[2], means[3], saved.get<double>("rdf", rdf_bins)},
                  saved.get<double>("measured_laws")}};
  state.history.temperature = saved_temperature(saved);
  Fluid& fluid = state.fluid;
  const size_t count = fluid.ids.size();
  state.atoms.resize(count);
  fluid.positions.resize(count);
  for_each_member([&]<class T>(const char* name, T AtomState::* member) {
    const std::vector values = saved.get<T>(name, count);
    for (size_t i = 0; i < count; ++i) state.atoms[i].*member = values[i];
  });
  fluid.types = saved.get<uint32_t>("types");
  if (saved.arrays.contains("molecules")) fluid.molecules = saved.get<int64_t>("molecules", count);
  if (saved.arrays.contains("bonds")) fluid.bonds = saved.get<TypedBond>("bonds");
  const auto is_wrong = [&](const TypedBond& bond) {
    return std::max(bond.first, bond.second) >= count || bond.type >= fluid.bond_type_count;
  };
  if (std::max(fluid.type_count, fluid.bond_type_count) > most_atom_types ||
      std::ranges::max(fluid.types) >= fluid.type_count ||
      std::ranges::any_of(fluid.bonds, is_wrong))
    fail("{}: it names an atom or a type that it does not have, so the checkpoint is damaged.",
         saved.path);
  return state;
}

}  // namespace corpuscle::md
