#include "pipeline/sources/imd/streamed_atoms.hpp"

#include "base/strings.hpp"
#include "data/rows.hpp"
#include "io/formats.hpp"
#include "molecule/chemistry/atom_table.hpp"
#include "molecule/selection.hpp"
#include "pipeline/sources/file_source.hpp"

namespace corpuscle::pipeline {

StreamedAtoms::StreamedAtoms(const Settings& settings, Backend& backend, const Warn& warn,
                             Progress& progress)
    : selection_(trim(settings.word("atoms"))) {
  const std::vector<std::string>& formats = settings.words("formats");
  const std::shared_ptr<Source> files =
      file_source_kind().open(assigned(Settings(file_source_kind().parameters),
                                       {{"files", settings["files"]}, {"formats", formats}}),
                              backend, warn, progress);
  file_ = settings.words("files")[0];
  format_ = io::choose_format(file_, formats.empty() ? "auto" : formats[0]).name;
  units_ = files->units();
  whole_ = files->first();
  structure_ = *whole_;
  if (whole_->count() == 0)
    fail("{}: it names no atoms, so it cannot be the topology of a running job.", file_);
  if (selection_ == "all") selection_.clear();
  if (selection_.empty()) return;
  const std::vector<uint32_t> rows = molecule::select(selection_, *whole_);
  if (rows.empty()) fail("The selection {} chooses no atom of {}.", excerpt(selection_), file_);
  if (rows.size() == whole_->count()) return;
  structure_ = take_rows(*whole_, rows);
  structure_.topology = molecule::make_topology(molecule::table_of_rows(*whole_->topology, rows));
}

std::optional<Cell> StreamedAtoms::cell_of(const io::imd::Snapshot& snapshot) const {
  const std::optional<Cell>& stated = structure_.cell;
  if (!snapshot.head.box) return stated;
  glm::dmat3 edges;
  for (int i = 0; i < 9; ++i) edges[i / 3][i % 3] = (*snapshot.head.box)[i];
  std::optional<Cell> cell = Cell::from_edges(edges);
  if (!cell || !stated) return cell;
  if (stated->any_periodic()) cell->periodic = cell->periodic && stated->periodic;
  // IMD sends no corner. LAMMPS changes its box about the middle, and the others from zero.
  if (is_one_of(format_, "lammps dump") || stated->corner != dvec3(0))
    cell->corner = stated->corner + (stated->edges - cell->edges) * dvec3(0.5);
  return cell;
}

Frame StreamedAtoms::frame_of(const std::shared_ptr<const io::imd::Snapshot>& snapshot,
                              size_t index) const {
  const auto* positions = reinterpret_cast<const vec3*>(snapshot->positions.host().data());
  Frame frame{.topology = structure_.topology,
              .step = snapshot->head.step.value_or(index),
              .time = snapshot->head.time,
              .cell = cell_of(*snapshot),
              .positions = {std::shared_ptr<const vec3>(snapshot, positions), structure_.count()},
              .ids = structure_.ids,
              .index = index};
  if (!snapshot->velocities.empty()) frame.columns["velo"] = {snapshot->velocities, 3};
  if (!snapshot->forces.empty()) frame.columns["forces"] = {snapshot->forces, 3};
  for (size_t k = 0; snapshot->head.energies && k < io::imd::energy_names.size(); ++k)
    frame.scalars[io::imd::energy_names[k]] = (*snapshot->head.energies)[k];
  return frame;
}

std::string StreamedAtoms::explain_count(size_t sent) const {
  const std::string cause =
      text("it sends {}, but {} has {}", counted(sent, "atom"),
           selection_.empty() ? file_ : text("the selection {} of {}", excerpt(selection_), file_),
           with_commas(structure_.count()));
  if (sent > whole_->count()) return cause + ". Use the topology that the job was started from";
  for (const char* each : {"all", "protein", "protein and noh", "backbone", "protein and name CA",
                           "nucleic", "not water", "not water and not ion", "noh"}) {
    if (molecule::select(each, *whole_).size() == sent) {
      return text("{}. If those are the atoms of '{}', give --set 'sources.0.atoms={}'", cause,
                  each, each);
    }
  }
  return cause +
         ". Use the job's own topology, or name the atoms that it sends, as with --set "
         "'sources.0.atoms=type 1'";
}

}  // namespace corpuscle::pipeline
