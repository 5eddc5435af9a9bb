#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>

#include "app/backends.hpp"
#include "app/cli/scene_options.hpp"
#include "app/cli/terminal.hpp"
#include "base/declare.hpp"
#include "base/strings.hpp"
#include "molecule/attributes.hpp"
#include "molecule/measures/secondary_structure.hpp"
#include "molecule/selection.hpp"

namespace corpuscle::app {
namespace {

Json count_elements(const Topology& topology) {
  const TextColumn& symbols = topology.labels("element");
  std::vector<size_t> counts(symbols.labels().size());
  for (const uint32_t code : symbols.codes()) ++counts[code];
  std::map<std::string, size_t> sorted;
  for (size_t code = 0; code < counts.size(); ++code) sorted[symbols.labels()[code]] = counts[code];
  return sorted;
}

Json centroid(const Frame& frame, const std::vector<uint32_t>& chosen) {
  if (chosen.empty() || !frame.has_positions()) return nullptr;
  const std::span<const vec3> positions = frame.positions.host();
  dvec3 sum(0);
  for (const uint32_t i : chosen) sum += positions[i];
  const dvec3 mean = frame.origin + sum / static_cast<double>(chosen.size());
  return {mean.x, mean.y, mean.z};
}

Json describe_map(const Grid& map) {
  const auto [lowest, highest] = std::ranges::minmax(map.values.host());
  const glm::uvec3 counts = map.lattice.counts;
  return {
      {"x", counts.x}, {"y", counts.y}, {"z", counts.z}, {"lowest", lowest}, {"highest", highest}};
}

std::string structure_letters(const Frame& frame) {
  const std::vector<molecule::Monomer> monomers = molecule::find_monomers(*frame.topology);
  const std::string found = molecule::dssp_letters(frame);
  std::string letters;
  for (size_t i = 0; i < monomers.size(); ++i) {
    if (!monomers[i].is_nucleic)
      letters += "CHE"[static_cast<int>(molecule::structure_of(found[i]))];
  }
  return letters;
}

Json run_info(const Invocation& invocation) {
  // Little here is computed on a GPU, so "auto" need not wait for one to start.
  const auto backend =
      start_backend(invocation.backend == "auto" ? "cpu" : invocation.backend, say);
  scene::Scene scene(*backend, say);
  open_scene(scene, invocation, Defaults::none);
  const scene::SourceItem& item = source_with_flags(scene, invocation);
  pipeline::Source& source = *item.source;
  size_t frames = 0;
  run_watched("Counting frames", [&](Progress& progress) {
    frames = item.chain->is_stored() ? source.count_frames(SIZE_MAX, progress) : 1;
  });
  run_watched("Reading", [&](Progress& progress) {
    const pipeline::Cursor cursor{1};
    for (size_t i = 0; invocation.flag("read_all") != nullptr && i < frames; ++i) {
      source.frame(i, cursor);
      progress.report(i, frames);
    }
  });
  const size_t index = chosen_frame(invocation, scene, {&source});
  const FramePointer frame = item.frame(index);
  const std::vector<uint32_t> chosen =
      molecule::select(invocation.word("select").value_or("all"), *frame);

  const Topology& topology = *frame->topology;
  Json result{{"atoms", topology.count},
              {"residues", topology.residue_count()},
              {"bonds", topology.bonds().size()},
              {"elements", count_elements(topology)},
              {"frames", frames},
              {"frame", frames > 0 ? Json(index) : Json()},
              {"time", frame->time ? Json(*frame->time) : Json()},
              {"cell", frame->cell ? Json(frame->cell->lengths_and_angles()) : Json()},
              {"periodic", frame->is_periodic()},
              {"columns", molecule::number_attributes(*frame)},
              {"selected", chosen.size()},
              {"centroid", centroid(*frame, chosen)},
              {"map", frame->grid ? describe_map(*frame->grid) : Json()}};
  if (const pipeline::Alignment* aligned = item.chain->alignment())
    result.update(
        {{"fitted", aligned->fit.fitted_count()}, {"rmsd", aligned->fit.deviation(*frame)}});
  if (invocation.flag("structure") != nullptr) result["structure"] = structure_letters(*frame);
  return result;
}

std::string describe_info(const Json& result) {
  std::string lines;
  for (const auto& [key, value] : result.items()) {
    std::vector<std::string> parts;
    for (const auto& [name, part] : value.items()) {
      const std::string shown = part.is_number_float()      ? text("{:.4f}", part.get<double>())
                                : part.is_number_unsigned() ? with_commas(part.get<uint64_t>())
                                : part.is_boolean()         ? (part.get<bool>() ? "yes" : "no")
                                                            : part.get<std::string>();
      parts.push_back(value.is_object() ? text("{} {}", name, shown) : shown);
    }
    lines += text("{:10}{}\n", key, value.empty() ? "none" : join(parts, "  "));
  }
  return lines;
}

}  // namespace

Command info_command() {
  return {.name = "info",
          .help = "Describe an input: its atoms, frames and cell, and what a selection chooses.",
          .example = "info system.psf run.dcd --select 'name CA'",
          .arguments = Command::Arguments::inputs,
          .takes_modifiers = true,
          .flags = with_source_flags(
              {frame_flag(), select_flag(),
               declare::toggle("read_all", false, "Read every frame, to find any that is damaged."),
               declare::toggle("structure", false,
                               "Print each amino acid's secondary structure: H for helix, E for "
                               "strand, or C for coil.")}),
          .run = run_info,
          .describe = describe_info};
}

}  // namespace corpuscle::app
