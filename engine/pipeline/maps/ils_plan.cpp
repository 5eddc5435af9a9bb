#include <algorithm>

#include "base/declare.hpp"
#include "base/strings.hpp"
#include "data/bounds.hpp"
#include "data/rows.hpp"
#include "io/forcefield/parameter_files.hpp"
#include "io/formats.hpp"
#include "molecule/attributes.hpp"
#include "molecule/forcefield/charmm_typing.hpp"
#include "molecule/selection.hpp"
#include "pipeline/maps/fixed_pairs.hpp"
#include "pipeline/maps/frame_sampler.hpp"

namespace corpuscle::pipeline {
namespace {

ils::Probe read_probe(const std::string& path, const Progress& progress) {
  const auto file = io::open_extxyz({std::make_shared<const io::InputFile>(path, progress)});
  if (file->find_frames(2) > 1)
    fail("{}: a probe is rigid, so its file must have one frame.", path);
  const Frame frame = file->read(0);
  const NumberColumn* epsilons = frame.column("epsilon");
  const NumberColumn* half_rmins = frame.column("rmin_half");
  if (frame.count() == 0 || epsilons == nullptr || half_rmins == nullptr || epsilons->width != 1 ||
      half_rmins->width != 1) {
    fail(
        "{}: a probe needs atoms with the columns epsilon and rmin_half, as in "
        "Properties=species:S:1:pos:R:3:epsilon:R:1:rmin_half:R:1.",
        path);
  }
  ils::Probe probe;
  for (size_t i = 0; i < frame.count(); ++i) {
    const molecule::LennardJones values{std::abs(epsilons->values.host()[i]),
                                        half_rmins->values.host()[i]};
    if (!values.is_usable() || (values.epsilon > 0 && values.rmin_half == 0)) {
      fail("{}: the atom of index {} cannot have an epsilon of {} and an rmin_half of {}.", path, i,
           epsilons->values.host()[i], values.rmin_half);
    }
    probe.push_back(
        {frame.positions.host()[i], values.epsilon, values.rmin_half,
         frame.topology->labels("element")[i],
         molecule::has_own_types(*frame.topology) ? frame.topology->labels("type")[i] : ""});
  }
  return probe;
}

std::vector<uint32_t> choose(const Settings& settings, std::string_view parameter,
                             const Frame& frame) {
  std::vector<uint32_t> chosen = molecule::select(settings.word(parameter), frame);
  if (chosen.empty()) fail("The selection {} chooses no atom.", excerpt(settings.word(parameter)));
  return chosen;
}

bool is_cell(const Settings& settings) {
  return settings.numbers("box").empty() &&
         same_ignoring_case(trim(settings.word("around")), "cell");
}

/// A lattice over the periodic cell. The voxel size is adjusted to divide the x edge exactly.
Lattice cell_region(const Frame& frame, double res) {
  const glm::dmat3 edges = frame.cell ? frame.cell->edges : glm::dmat3(0);
  const dvec3 sides(edges[0].x, edges[1].y, edges[2].z);
  if (!frame.cell || frame.cell->periodic != glm::bvec3(true) ||
      glm::length(edges[0] + edges[1] + edges[2] - sides) > 1e-6 * glm::length(sides)) {
    fail("To map the cell, it must be periodic, with its edges along x, y and z.");
  }
  res = sides.x / std::max(std::round(sides.x / res), 1.0);
  return ils::lattice_over(frame.cell->corner,
                           frame.cell->corner + glm::max(glm::round(sides / res), 1.0) * res, res);
}

/// The setting, or with 0 the frame's own.
double stated_or_own(const Settings& settings, std::string_view name, double own) {
  if (settings.number(name) == 0 && own <= 0)
    fail("This frame has no {0} of its own above 0. Set the parameter {0} to a positive value.",
         name);
  return settings.number(name) > 0 ? settings.number(name) : own;
}

ils::Probe probe_like_first_atom(const Frame& frame) {
  const NumberColumn* epsilons = frame.column("epsilon");
  const NumberColumn* half_rmins = frame.column("rmin_half");
  if (frame.count() == 0 || epsilons == nullptr || half_rmins == nullptr)
    fail("The probe self needs an input with the columns epsilon and rmin_half.");
  return {{dvec3(0), std::abs(epsilons->values.host()[0]), half_rmins->values.host()[0]}};
}

Lattice region_of(const Settings& settings, const Frame& first) {
  const double res = settings.number("res");
  const std::span<const vec3> positions = molecule::need_positions(first);
  const std::vector<uint32_t> sampled = choose(settings, "selection", first);
  if (const auto& box = std::get<std::vector<double>>(settings["box"]); !box.empty()) {
    return ils::lattice_over({box[0], box[1], box[2]}, {box[3], box[4], box[5]}, res);
  }
  const bool is_around_all = trim(settings.word("around")).empty();
  const auto [low, high] =
      Bounds::of(take_rows(positions, is_around_all ? sampled : choose(settings, "around", first)),
                 first.origin);
  // On the world's own grid, so that a change of margin or selection leaves the voxels in place.
  const double margin = settings.number("margin");
  return ils::lattice_over(glm::floor((low - margin) / res) * res, high + margin, res);
}

/// Levels that suit the depth of a probe's wells in a protein.
std::vector<Assignment> levels_for(const Value& probe, double /*typical_spacing*/) {
  const auto& name = std::get<std::string>(probe);
  if (ils::named_probe(name).empty()) return {};
  const double deep = name == "Xe" ? -8 : name == "H2" ? -2 : is_one_of(name, "O2 CH4") ? -5 : -6;
  return {{"level", deep / 4}, {"deep_level", deep}, {"site_level", deep / 4}};
}

}  // namespace

Parameter probe_parameter() {
  std::vector<std::string> names = ils::probe_names();
  names.emplace_back("self");
  return declare::choice(
      "probe", "Xe", names,
      "The probe: a named gas, self (a copy of the first atom), or an extended XYZ file with the "
      "columns epsilon and rmin_half. A named gas also sets level, deep_level and site_level.",
      {.control = Control::preset, .implies = levels_for});
}

Parameters sampling_parameters() {
  const Assignment has_no_box{"box", std::vector<double>()};
  const Parameters region{
      declare::box(
          "box", {}, {-1e12, 1e12}, {},
          "The lower and upper corners of the mapped region, as x0,y0,z0,x1,y1,z1. If it is empty, "
          "the region is the bounding box of the atoms in frame 0, plus the margin.",
          {.dimension = Dimension::length}),
      declare::text(
          "around", "",
          "The atoms whose bounding box defines the mapped region, such as: protein. If it is "
          "empty, the layer's selection is used. The word cell maps the whole periodic cell.",
          {.only_when = has_no_box}),
      declare::number("margin", 5, {0, 1e9}, {0, 15},
                      "How far the mapped region extends beyond the atoms' bounding box.",
                      {.dimension = Dimension::length, .only_when = has_no_box})};
  const Parameters sampling{
      declare::automatic(declare::number("temperature", 300, {0, 1e6}, {100, 500},
                                         "The temperature at which the frames were simulated. With "
                                         "0, it is taken from the running simulation.",
                                         {.dimension = Dimension::temperature})),
      declare::number("res", 1, {1e-3, 1e3}, {0.3, 2},
                      "The resolution of the map, which is the edge length of a voxel.",
                      {.dimension = Dimension::length}),
      declare::integer("subres", 3, {1, 32}, {1, 5},
                       "The number of probe positions along each edge of a voxel."),
      declare::integer(
          "orient", 7, {1, 40}, {1, 10},
          "How finely the probe's orientations are sampled, as in VMD. With 1 it is not rotated; 2 "
          "to 6 give 6, 8, 12, 20 and 32 directions; and N of 7 or more gives 10 (N - 5)² + 2."),
      declare::automatic(
          declare::number("cutoff", 12, {0, 1e3}, {4, 20},
                          "The cutoff of the Lennard-Jones interaction between the probe's atoms "
                          "and the system's. With 0, it is taken from the running simulation.",
                          {.dimension = Dimension::length})),
      declare::number("max_energy", 85, {0, 1e6}, {20, 150},
                      "The maximum free energy in the map. Higher values are set to this.",
                      {.dimension = Dimension::energy}),
      declare::integer(
          "blocks", 10, {2, 32}, {4, 24},
          "The maximum number of blocks of consecutive frames for estimating standard errors "
          "(block averaging). If there are enough frames, more than half this number are used."),
      declare::toggle("feel_gas", false,
                      "Let the probe interact with molecules of the same gas in the system. "
                      "Otherwise they are left out, unless the region is the periodic cell."),
      declare::paths(
          "force_field", {},
          "CHARMM (.prm, .str, .rtf) or GROMACS (.top, .itp) files, separated by commas. Their "
          "Lennard-Jones parameters take priority over all others, and their NBFIX or "
          "nonbond_params entries apply where they name the probe's atom type.")};
  return declare::group("Region", region) + declare::group("Sampling", sampling);
}

IlsPlan::IlsPlan(const Settings& chosen, const FramePointer& first, const Units& units,
                 const IlsPlan* earlier, const Progress& progress, const Frame* latest)
    : settings(chosen),
      options{.probe = ils::named_probe(chosen.word("probe")),
              .lattice = is_cell(chosen) ? Lattice() : region_of(chosen, *first),
              .subres = static_cast<int>(chosen.integer("subres")),
              .orient = static_cast<int>(chosen.integer("orient")),
              .max_energy = chosen.number("max_energy")},
      boltzmann(units.boltzmann),
      covers_cell(is_cell(chosen)) {
  options = options_for(latest != nullptr ? *latest : *first);
  if (options.probe.empty()) options.probe = read_probe(chosen.word("probe"), progress);
  const bool has_them =
      earlier != nullptr && earlier->settings["force_field"] == chosen["force_field"];
  force_field = has_them ? earlier->force_field
                         : std::make_shared<const molecule::ForceField>(
                               io::read_force_field(chosen.words("force_field"), progress));
  type_probe(options.probe, chosen.word("probe"), *force_field);
}

ils::IlsOptions IlsPlan::options_for(const Frame& frame) const {
  ils::IlsOptions suited = options;
  suited.cutoff = stated_or_own(settings, "cutoff", frame.cutoff);
  suited.thermal_energy = boltzmann * stated_or_own(settings, "temperature", frame.temperature);
  if (covers_cell) suited.lattice = cell_region(frame, settings.number("res"));
  if (settings.word("probe") == "self") suited.probe = probe_like_first_atom(frame);
  return suited;
}

bool IlsPlan::serves(const Settings& other) const {
  static const Parameters sampling = sampling_parameters();
  const auto is_same = [&](std::string_view name) { return settings[name] == other[name]; };
  return is_same("selection") && is_same("all_altlocs") && is_same("probe") &&
         std::ranges::all_of(sampling, is_same, &Parameter::name);
}

std::string IlsPlan::subject() const {
  const std::string& name = settings.word("probe");
  return text("{} at {:g}{}",
              name == "self"                   ? "its own atom"
              : ils::named_probe(name).empty() ? "own probe"
                                               : name,
              options.thermal_energy / boltzmann, boltzmann == Units().boltzmann ? " K" : " ε/k");
}

}  // namespace corpuscle::pipeline
