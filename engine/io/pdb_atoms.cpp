#include "io/pdb_atoms.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "core/strings.hpp"

namespace corpuscle {
namespace {

AtomLine names_in_columns(std::string_view line) {
  // A digit where the insertion code belongs is the fifth of the residue's number.
  const bool five_digits = is_digit(line[26]);
  return {.serial = columns(line, 6, 5),
          .name = columns(line, 12, 4),
          .altloc = columns(line, 16, 1),
          .resname = columns(line, 17, 4),
          .chain = columns(line, 21, 1),
          .resid = columns(line, 22, five_digits ? 5 : 4),
          .insertion = five_digits ? "" : columns(line, 26, 1)};
}

/// After the record's name: a serial number, a name, a residue's name, perhaps a chain, a number.
AtomLine names_in_words(const LineReader& lines, std::string_view head) {
  std::vector<std::string_view> words;
  split_words(head.substr(std::min<size_t>(head.size(), head[0] == 'A' || head[0] == 'a' ? 4 : 6)),
              words);
  if (words.size() != 4 && words.size() != 5)
    lines.refuse("an atom needs a serial number, a name, and its residue's name and number.");
  AtomLine atom{.serial = words[0], .name = words[1], .resname = words[2], .resid = words.back()};
  if (words.size() == 5) atom.chain = words[3];
  if (words.size() == 4 && is_letter(atom.resid[0])) {
    atom.chain = atom.resid.substr(0, 1);
    atom.resid.remove_prefix(1);
  }
  const auto resid = parse_resid(atom.resid);
  if (!resid) lines.refuse("the residue's number should be here, and not {}.", excerpt(atom.resid));
  atom.insertion = resid->second;
  atom.resid.remove_suffix(atom.insertion.size());
  return atom;
}

/// Past 99,999 they run on in hexadecimal or hybrid-36, so any other text stands for itself.
int64_t serial_of(std::string_view word) {
  if (const auto number = parse_integer(word)) return *number;
  int64_t letters = 0;
  for (const char each : word.substr(0, 7)) letters = letters << 8 | static_cast<uint8_t>(each);
  return -letters;
}

}  // namespace

AtomLine read_pdb_atom(const LineReader& lines, std::string_view line) {
  if (line.size() < pdb_coordinates_end || line.find('\t') < pdb_coordinates_end)
    lines.refuse("PDB has fixed columns, with x, y and z in 31 to 54, and this line does not.");
  AtomLine atom = names_in_columns(line);
  atom.segname = columns(line, 72, 4);
  atom.element = columns(line, 76, 2);
  atom.position = {lines.number(columns(line, 30, 8), "x (columns 31 to 38)"),
                   lines.number(columns(line, 38, 8), "y (columns 39 to 46)"),
                   lines.number(columns(line, 46, 8), "z (columns 47 to 54)")};
  const auto optional = [&](size_t first, double absent) {
    const std::string_view word = columns(line, first, 6);
    return static_cast<float>(word.empty() ? absent : parse_number(word).value_or(NAN));
  };
  atom.values = {optional(54, 1), optional(60, 0)};
  return atom;
}

AtomLine read_pqr_atom(const LineReader& lines, std::string_view line) {
  const bool has_columns = line.size() > pdb_coordinates_end && line.find('.') == 34 &&
                           line[42] == '.' && line[50] == '.' && line[29] == ' ';
  const size_t start = has_columns ? 30 : line.find_last_of(" \t", line.find('.'));
  std::vector<std::string_view> words;
  split_decimals(line.substr(std::min(start, line.size())), 3, words);
  if (words.size() != 5 && words.size() != 6)
    lines.refuse("an atom of PQR ends with x, y, z, a charge and a radius, each with its point.");
  AtomLine atom =
      has_columns ? names_in_columns(line) : names_in_words(lines, line.substr(0, start));
  if (words.size() == 6) atom.element = words[5];
  atom.position = lines.position(words[0], words[1], words[2]);
  atom.values = {static_cast<float>(lines.number(words[3], "the charge")),
                 static_cast<float>(lines.number(words[4], "the radius"))};
  if (atom.values[1] < 0 || atom.values[1] > 1e30F)
    lines.refuse("a radius cannot be {}.", excerpt(words[4]));
  return atom;
}

/// Past 9999, numbers run on in hexadecimal, in hybrid-36 or as asterisks.
int32_t AtomRecords::number_residue(const AtomLine& atom) {
  const int32_t previous = table_.resid.empty() ? 0 : table_.resid.back();
  const auto parsed = parse_integer(atom.resid);
  runs_on_ = parsed ? runs_on_ && *parsed > 2700 && *parsed < previous : !atom.resid.empty();
  runs_on_ = runs_on_ || (previous == 9999 && atom.resid == "2710");
  const bool starts = atom.resid != last_number_ ||
                      (atom.resid.starts_with('*') && (atom.name == name_[residue_start_] ||
                                                       atom.resname != resname_[residue_start_]));
  if (starts) {
    residue_start_ = table_.count;
    last_number_ = atom.resid;
  }
  return static_cast<int32_t>(runs_on_ ? int64_t{previous} + (starts ? 1 : 0) : parsed.value_or(0));
}

void AtomRecords::add(const AtomLine& atom) {
  table_.resid.push_back(number_residue(atom));
  name_.push_back(atom.name);
  altloc_.push_back(atom.altloc);
  resname_.push_back(atom.resname);
  chain_.push_back(atom.chain);
  insertion_.push_back(atom.insertion);
  segname_.push_back(atom.segname);
  element_.push_back(atom.element);
  serials_.push_back(serial_of(atom.serial));
  ++table_.count;
}

void AtomRecords::add_bonds(std::string_view line) {
  const std::string_view from = columns(line, 6, 5);
  for (size_t column = 11; !from.empty() && column < 31; column += 5) {
    const std::string_view to = columns(line, column, 5);
    if (!to.empty()) listed_.emplace_back(serial_of(from), serial_of(to));
  }
}

std::shared_ptr<const Topology> AtomRecords::finish(const Frame& frame) {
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

}  // namespace corpuscle
