// Protein Data Bank files, as the wwPDB, CHARMM, GROMACS and VMD write them.
#include <unordered_map>

#include "core/strings.hpp"
#include "io/formats.hpp"
#include "molecule/atom_table.hpp"

namespace corpuscle {
namespace {

constexpr size_t coordinates_end = 54;

enum class Record { other, atom, cell, model, end, bonds, experiment };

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
  return is("EXPDTA") ? Record::experiment : Record::other;
}

/// An atom after spaces, a quote or other stray characters. Passing over it would lose it unseen.
/// One that was commented out with # or ! is meant to be lost.
bool is_displaced_atom(std::string_view line) {
  if (line.size() <= coordinates_end || is_letter(line[0]) || line[0] == '#' || line[0] == '!') {
    return false;
  }
  return std::min(line.find("ATOM  "), line.find("HETATM")) < 16;
}

/// Gathers the names of a model's atoms.
class AtomRecords {
 public:
  void add(std::string_view line) {
    // A digit where the insertion code belongs is the fifth of the residue's number.
    const bool five_digits = line.size() > 26 && is_digit(line[26]);
    const std::string_view number = columns(line, 22, five_digits ? 5 : 4);
    // Past 9999, numbers run on in hexadecimal, in hybrid-36 or as asterisks.
    const int32_t previous = table_.resid.empty() ? 0 : table_.resid.back();
    const auto parsed = parse_integer(number);
    runs_on_ = parsed ? runs_on_ && *parsed > 2700 && *parsed < previous : !number.empty();
    runs_on_ = runs_on_ || (previous == 9999 && number == "2710");
    table_.resid.push_back(runs_on_ ? previous + (number == last_number_ ? 0 : 1)
                                    : parsed.value_or(0));
    last_number_ = number;

    name_.push_back(columns(line, 12, 4));
    altloc_.push_back(columns(line, 16, 1));
    resname_.push_back(columns(line, 17, 4));
    chain_.push_back(columns(line, 21, 1));
    insertion_.push_back(five_digits ? "" : columns(line, 26, 1));
    segname_.push_back(columns(line, 72, 4));
    element_.push_back(columns(line, 76, 2));
    serials_.push_back(parse_integer(columns(line, 6, 5)).value_or(-1));
    ++table_.count;
  }

  void add_bonds(std::string_view line) {
    const auto from = parse_integer(columns(line, 6, 5));
    for (size_t column = 11; from && column < 31; column += 5) {
      if (const auto to = parse_integer(columns(line, column, 5))) listed_.emplace_back(*from, *to);
    }
  }

  std::shared_ptr<const Topology> finish(const Frame& frame) {
    constexpr uint32_t ambiguous = UINT32_MAX;  // serial numbers wrap in large files
    std::unordered_map<int64_t, uint32_t> index_of;
    for (uint32_t i = 0; !listed_.empty() && i < serials_.size(); ++i) {
      if (!index_of.try_emplace(serials_[i], i).second) index_of[serials_[i]] = ambiguous;
    }
    for (const auto& [from, to] : listed_) {
      const Bond bond{index_of.try_emplace(from, ambiguous).first->second,
                      index_of.try_emplace(to, ambiguous).first->second};
      if (bond.first != ambiguous && bond.second != ambiguous) table_.bonds.push_back(bond);
    }
    table_.numbers = frame.columns;
    return make_topology(std::move(table_), &frame);
  }

 private:
  AtomTable table_;
  TextColumn& name_ = table_.texts["name"];
  TextColumn& altloc_ = table_.texts["altloc"];
  TextColumn& resname_ = table_.texts["resname"];
  TextColumn& chain_ = table_.texts["chain"];
  TextColumn& insertion_ = table_.texts["insertion"];
  TextColumn& segname_ = table_.texts["segname"];
  TextColumn& element_ = table_.texts["element"];
  std::vector<int64_t> serials_;
  std::vector<std::pair<int64_t, int64_t>> listed_;
  std::string last_number_;
  bool runs_on_ = false;
};

class Pdb final : public Trajectory {
 public:
  Pdb(InputPointer input, Warn warn) : Trajectory(std::move(input), std::move(warn)) {
    AtomRecords atoms;
    LineReader lines(file());
    first_ = read_model(lines, &atoms);
    if (first_.positions.empty()) {
      fail("{}: the file has no ATOM or HETATM records, so it is not a PDB file.", name());
    }
    cells_follow_models_ = !first_.cell;
    read_following_cell(lines, first_);
    cells_follow_models_ = cells_follow_models_ && first_.cell;
    read_trailing_bonds(lines.place().offset, atoms);
    first_.topology = atoms.finish(first_);
  }

 private:
  std::optional<Place> find_next() override {
    const Place start = finder_.place();
    size_t atoms = 0;
    while (const auto line = finder_.next()) {
      const Record record = record_of(*line);
      if (record == Record::atom && line->size() < coordinates_end && !finder_.line_ended()) {
        throw CutShort();
      }
      if (record == Record::atom) ++atoms;
      if (atoms > 0 && (record == Record::end || record == Record::model)) return start;
    }
    if (atoms > 0 && atoms < first_.count()) throw CutShort();
    return atoms > 0 ? std::optional(start) : std::nullopt;
  }

  Frame decode(Place place, size_t index) const override {
    if (index == 0) return first_;
    LineReader lines(file(), place);
    Frame frame = read_model(lines, nullptr);
    frame.step = index;
    read_following_cell(lines, frame);
    if (!frame.cell) frame.cell = first_.cell;
    if (frame.cell && first_.cell) frame.cell->periodic = first_.cell->periodic;
    if (frame.count() == first_.count()) {
      frame.topology = first_.topology;
    } else {
      AtomRecords atoms;
      LineReader again(file(), place);
      read_model(again, &atoms);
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
    if (cell) cell->periodic = glm::bvec3(group.empty() || group == "P 1" || group == "P1");
    return cell;
  }

  static Frame read_model(LineReader& lines, AtomRecords* atoms) {
    Frame frame;
    std::vector<vec3> positions;
    std::vector<float> occupancies;
    std::vector<float> betas;
    bool is_experiment = false;
    while (const auto line = lines.next()) {
      const Record record = record_of(*line);
      if (!positions.empty() && (record == Record::end || record == Record::model)) break;
      if (record == Record::cell) frame.cell = read_cell(lines, *line);
      if (record == Record::experiment) is_experiment = true;
      if (record == Record::bonds && atoms != nullptr) atoms->add_bonds(*line);
      if (record == Record::other && is_displaced_atom(*line)) {
        lines.refuse("something stands before this atom's record, but PDB has fixed columns.");
      }
      if (record != Record::atom) continue;
      if (line->size() < coordinates_end || line->find('\t') < coordinates_end) {
        lines.refuse("PDB has fixed columns, with x, y and z in 31 to 54, and this line does not.");
      }
      positions.emplace_back(lines.number(columns(*line, 30, 8), "x (columns 31 to 38)"),
                             lines.number(columns(*line, 38, 8), "y (columns 39 to 46)"),
                             lines.number(columns(*line, 46, 8), "z (columns 47 to 54)"));
      const auto optional = [&](size_t first, double absent) {
        const std::string_view word = columns(*line, first, 6);
        return word.empty() ? absent : parse_number(word).value_or(NAN);
      };
      occupancies.push_back(optional(54, 1));
      betas.push_back(optional(60, 0));
      if (atoms != nullptr) atoms->add(*line);
    }
    if (frame.cell && is_experiment) frame.cell->periodic = glm::bvec3(false);
    frame.positions = Array(std::move(positions));
    frame.columns["occupancy"] = number_column(std::move(occupancies));
    frame.columns["beta"] = number_column(std::move(betas));
    return frame;
  }

  /// Some programs write each model's CRYST1 after its ENDMDL. The reader is a copy.
  void read_following_cell(LineReader lines, Frame& frame) const {
    const auto line = cells_follow_models_ ? lines.next_filled() : std::nullopt;
    if (line && record_of(*line) == Record::cell) frame.cell = read_cell(lines, *line);
  }

  /// CONECT records may follow the last model. They take less room than two models do, so the
  /// middle of a long trajectory need not be read.
  void read_trailing_bonds(uint64_t first_model_end, AtomRecords& atoms) const {
    const uint64_t tail = std::min(file().size() - first_model_end, 2 * first_model_end + 4096);
    LineReader lines(file(), {file().size() - tail});
    while (const auto line = lines.next()) {
      if (record_of(*line) == Record::bonds) atoms.add_bonds(*line);
    }
  }

  Frame first_;
  bool cells_follow_models_ = false;
  LineReader finder_{file()};
};

}  // namespace

std::unique_ptr<Trajectory> open_pdb(InputPointer file, Warn warn) {
  return std::make_unique<Pdb>(std::move(file), std::move(warn));
}

}  // namespace corpuscle
