// Protein Data Bank files, as the wwPDB, CHARMM, GROMACS and VMD write them, and PQR.
#include <algorithm>

#include "base/strings.hpp"
#include "io/formats.hpp"
#include "io/molecular/structures/pdb_atoms.hpp"
#include "io/molecular/structures/title_marks.hpp"

namespace corpuscle::io {
namespace {

enum class Record { other, atom, cell, model, end, bonds, experiment, chain_end, remark, title };

Record record_of(std::string_view line) {
  const auto starts = [&](std::string_view name) {
    return same_ignoring_case(line.substr(0, name.size()), name);
  };
  // A title that starts "Atoms of ..." is no record, but a serial number may touch the name.
  const auto is = [&](std::string_view name) {
    return starts(name) && (line.size() == name.size() || !is_letter(line[name.size()]));
  };
  if (is("ATOM") || starts("HETATM")) return Record::atom;
  if (starts("CRYST1")) return Record::cell;
  if (is("MODEL")) return Record::model;
  if (is("END") || is("ENDMDL")) return Record::end;
  if (starts("CONECT")) return Record::bonds;
  if (is("TER")) return Record::chain_end;
  if (is("REMARK")) return Record::remark;
  if (is("TITLE")) return Record::title;
  return is("EXPDTA") ? Record::experiment : Record::other;
}

/// An atom after spaces, a quote or other stray characters. Passing over it would lose it unseen.
/// One that was commented out with # or ! is meant to be lost.
bool is_displaced_atom(std::string_view line) {
  if (line.size() <= pdb_coordinates_end || is_letter(line[0]) || line[0] == '#' ||
      line[0] == '!') {
    return false;
  }
  return std::min(line.find("ATOM  "), line.find("HETATM")) < 16;
}

class Pdb final : public TextTrajectory {
 public:
  Pdb(const Opening& opening, bool is_pqr) : TextTrajectory(opening), is_pqr_(is_pqr) {
    AtomRecords atoms;
    LineReader lines(file());
    first_ = read_model(lines, &atoms, 0);
    if (first_.positions.empty()) {
      fail("{}: the file has no ATOM or HETATM records, so it is not a {} file.", name(),
           is_pqr ? "PQR" : "PDB");
    }
    first_end_ = lines.place();
    cells_follow_models_ = !first_.cell;
    read_following_cell(lines, first_);
    cells_follow_models_ = cells_follow_models_ && first_.cell;
    read_trailing_bonds(lines.place().offset, atoms);
    first_.topology = atoms.finish(first_);
  }

 private:
  bool skip_frame(LineReader& lines) override {
    if (lines.place().offset < first_end_.offset) {
      lines.seek(first_end_);
      return true;
    }
    size_t atoms = 0;
    while (const auto line = lines.next()) {
      const Record record = record_of(*line);
      if (record == Record::atom && !lines.line_ended() &&
          (is_pqr_ ? std::ranges::count(*line, '.') < 5 : line->size() < pdb_coordinates_end)) {
        throw CutShort();
      }
      if (record == Record::atom) ++atoms;
      if (atoms > 0 && (record == Record::end || record == Record::model)) return true;
    }
    if (atoms > 0 && atoms < first_.count()) throw CutShort();
    return atoms > 0;
  }

  Frame decode(Place place, size_t index) const override {
    if (index == 0) return first_;
    LineReader lines(file(), place);
    Frame frame = read_model(lines, nullptr, index);
    read_following_cell(lines, frame);
    if (!frame.cell) frame.cell = first_.cell;
    if (frame.cell && first_.cell) frame.cell->periodic = first_.cell->periodic;
    if (frame.count() == first_.count()) {
      frame.topology = first_.topology;
    } else {
      AtomRecords atoms;
      LineReader again(file(), place);
      read_model(again, &atoms, index);
      frame.topology = atoms.finish(frame);
    }
    return frame;
  }

  static std::optional<Cell> read_cell(const LineReader& lines, std::string_view line) {
    const auto at = [&](size_t first, size_t count) {
      return lines.number(columns(line, first, count), "a length or angle of the cell");
    };
    auto cell =
        Cell::from_lengths({at(6, 9), at(15, 9), at(24, 9)}, {at(33, 7), at(40, 7), at(47, 7)});
    // With symmetry, the cell holds more than the file does.
    const std::string_view group = columns(line, 55, 11);
    if (cell && !group.empty() && group != "P 1" && group != "P1")
      cell->periodic = glm::bvec3(false);
    return cell;
  }

  Frame read_model(LineReader& lines, AtomRecords* atoms, size_t index) const {
    Frame frame{.step = static_cast<int64_t>(index)};
    std::string title;
    std::vector<vec3> positions;
    std::array<std::vector<float>, 2> values;
    bool is_experiment = false;
    while (const auto line = lines.next()) {
      const Record record = record_of(*line);
      if (!positions.empty() && (record == Record::end || record == Record::model)) break;
      if (record == Record::cell) frame.cell = read_cell(lines, *line);
      if (record == Record::experiment) is_experiment = true;
      if (record == Record::title) title = *line;
      if (atoms != nullptr) {
        if (record == Record::cell) atoms->set_space_group(columns(*line, 55, 11));
        if (record == Record::bonds) atoms->add_bonds(*line);
        if (record == Record::chain_end) atoms->end_chain();
        if (record == Record::remark) atoms->add_remark(*line);
      }
      if (record == Record::other && is_displaced_atom(*line)) {
        lines.refuse(
            "there are characters before ATOM or HETATM, but PDB has fixed columns. Remove them.");
      }
      if (record != Record::atom) continue;
      const AtomLine atom = is_pqr_ ? read_pqr_atom(lines, *line) : read_pdb_atom(lines, *line);
      positions.push_back(atom.position);
      for (size_t k = 0; k < values.size(); ++k) values[k].push_back(atom.values[k]);
      if (atoms != nullptr) atoms->add(atom);
    }
    if (frame.cell && is_experiment) frame.cell->periodic = glm::bvec3(false);
    if (!is_experiment) read_title(title, frame);
    frame.positions = Array(std::move(positions));
    frame.columns[is_pqr_ ? "charge" : "occupancy"] = number_column(std::move(values[0]));
    frame.columns[is_pqr_ ? "radius" : "beta"] = number_column(std::move(values[1]));
    return frame;
  }

  /// Some programs write each model's CRYST1 after its ENDMDL. The reader is a copy.
  void read_following_cell(LineReader lines, Frame& frame) const {
    const auto line = cells_follow_models_ ? lines.next_filled() : std::nullopt;
    if (line && record_of(*line) == Record::cell) frame.cell = read_cell(lines, *line);
  }

  /// CONECT records may follow the last model. They take less room than four models do, so the
  /// middle of a long trajectory need not be read.
  void read_trailing_bonds(uint64_t first_model_end, AtomRecords& atoms) const {
    const uint64_t tail = std::min(file().size() - first_model_end, 4 * first_model_end + 4096);
    LineReader lines(file(), {file().size() - tail});
    while (const auto line = lines.next()) {
      if (record_of(*line) == Record::bonds) atoms.add_bonds(*line);
    }
  }

  bool is_pqr_;
  Frame first_;
  Place first_end_;
  bool cells_follow_models_ = false;
};

}  // namespace

std::unique_ptr<Trajectory> open_pdb(const Opening& opening) {
  return std::make_unique<Pdb>(opening, false);
}

std::unique_ptr<Trajectory> open_pqr(const Opening& opening) {
  return std::make_unique<Pdb>(opening, true);
}

}  // namespace corpuscle::io
