#include "io/molecular/structures/pdb_atoms.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>
#include <unordered_map>

#include "base/strings.hpp"
#include "molecule/chemistry/elements.hpp"
#include "molecule/chemistry/residues.hpp"

namespace corpuscle::io {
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
          .insertion = five_digits ? "" : columns(line, 26, 1),
          .aligned_names = line.substr(12, 10)};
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

/// Past 99,999, serial numbers run on in hexadecimal or hybrid-36, so any other text stands for
/// itself.
int64_t serial_of(std::string_view word) {
  if (const auto number = parse_integer(word)) return *number;
  int64_t letters = 0;
  for (const char each : word.substr(0, 7)) letters = letters << 8 | static_cast<uint8_t>(each);
  return -letters;
}

std::optional<int64_t> parse_hexadecimal(std::string_view word) {
  int64_t value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value, 16);
  return error == std::errc{} && end == word.data() + word.size() ? std::optional(value)
                                                                  : std::nullopt;
}

/// The serial numbers of a CONECT record, in fields of five columns or else between spaces.
std::vector<std::string_view> serials_in(std::string_view line) {
  constexpr size_t width = 5;
  constexpr size_t fields = 5;
  line = trim(line).substr(6);
  std::vector<std::string_view> in_fields;
  bool is_aligned = true;
  for (size_t at = 0; at < std::min(line.size(), fields * width); at += width) {
    const std::string_view field = line.substr(at, width);
    const std::string_view serial = trim(field);
    is_aligned = is_aligned && field.size() == width && field.ends_with(serial) &&
                 std::ranges::none_of(serial, is_space);
    if (!serial.empty()) in_fields.push_back(serial);
  }
  if (!is_aligned) split_words(line, in_fields);
  return in_fields;
}

}  // namespace

AtomLine read_pdb_atom(const LineReader& lines, std::string_view line) {
  if (line.size() < pdb_coordinates_end || line.find('\t') < pdb_coordinates_end)
    lines.refuse(
        "PDB has fixed columns, with x, y and z in columns 31 to 54. This line is too short, or "
        "has tabs.");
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
    lines.refuse(
        "an atom's line in PQR must end with x, y, z, a charge and a radius, each with a decimal "
        "point.");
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

/// Past 9999, numbers go on in hybrid-36, in hexadecimal or as asterisks. Hexadecimal shows by its
/// start at 2710, or by a step such as A00F to A010, and is counted instead of being read.
int32_t AtomRecords::number_residue(const AtomLine& atom) {
  const int64_t previous = table_.resid.empty() ? 0 : table_.resid.back();
  const bool starts = atom.resid != last_number_ ||
                      (atom.resid.starts_with('*') && (atom.name == name_[residue_start_] ||
                                                       atom.resname != resname_[residue_start_]));
  if (!starts) return static_cast<int32_t>(previous);
  const auto decimal = parse_integer(atom.resid);
  const auto hybrid = decode_hybrid36(atom.resid);
  if (decimal) {
    counts_on_ = (counts_on_ && *decimal > 2700 && *decimal < previous) ||
                 (previous == 9999 && *decimal == 2710);
  } else if (hybrid) {
    const auto before = parse_hexadecimal(last_number_);
    counts_on_ = counts_on_ || (before && atom.resid.ends_with('0') &&
                                parse_hexadecimal(atom.resid) == *before + 1);
  } else {
    counts_on_ = !atom.resid.empty();
  }
  residue_start_ = table_.count;
  last_number_ = atom.resid;
  const int64_t stated = hybrid.value_or(decimal.value_or(0));
  return static_cast<int32_t>(counts_on_             ? previous + 1
                              : has_wrapped_numbers_ ? unwrapped_resid(stated, previous)
                                                     : stated);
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
  aligned_names_.push_back(atom.aligned_names.substr(0, 4));
  aligned_residues_.push_back(
      atom.aligned_names.substr(std::min<size_t>(5, atom.aligned_names.size())));
  serials_.push_back(serial_of(atom.serial));
  ++table_.count;
}

void AtomRecords::add_bonds(std::string_view line) {
  const std::vector<std::string_view> serials = serials_in(line);
  for (size_t i = 1; i < serials.size(); ++i)
    listed_.emplace_back(serial_of(serials[0]), serial_of(serials[i]));
}

void AtomRecords::add_remark(std::string_view line) {
  lists_all_bonds_ = lists_all_bonds_ || line.starts_with(pdb_remark::all_bonds);
  has_long_chains_ = has_long_chains_ || line.starts_with(pdb_remark::long_chains);
  has_wrapped_numbers_ = has_wrapped_numbers_ || line.starts_with(pdb_remark::wrapped_numbers);
}

void AtomRecords::set_space_group(std::string_view symbol) {
  if (!symbol.empty() && symbol != "P 1" && symbol != "P1")
    table_.metadata[space_group_key] = symbol;
}

/// Column 21 is the fourth letter of a residue's name, or the first of a chain's. It is the chain's
/// where two residues in a row share it, and have known names only without it.
void AtomRecords::find_long_chains() {
  const auto pair_of = [&](size_t i) {
    const std::string_view field = aligned_residues_[i];
    return field.size() == 5 && field[3] != ' ' && field[4] != ' ' ? field.substr(3) : "";
  };
  const auto short_name = [&](size_t i) {
    return trim(std::string_view(aligned_residues_[i]).substr(0, 3));
  };
  const auto is_known = [](std::string_view name) {
    return molecule::residue_kind(name) != molecule::ResidueKind::other;
  };
  const auto reads_as_chain = [&](size_t i) {
    return is_known(short_name(i)) && !is_known(resname_[i]);
  };
  std::set<std::string_view> long_chains;
  for (size_t i = 1; i < table_.count; ++i) {
    if (table_.resid[i] != table_.resid[i - 1] && !pair_of(i).empty() &&
        pair_of(i) == pair_of(i - 1) && reads_as_chain(i) && reads_as_chain(i - 1))
      long_chains.insert(pair_of(i));
  }
  if (long_chains.empty() && !has_long_chains_) return;
  TextColumn residues;
  TextColumn chains;
  for (size_t i = 0; i < table_.count; ++i) {
    const bool is_long =
        !pair_of(i).empty() &&
        (has_long_chains_ || long_chains.contains(pair_of(i)) || !is_known(resname_[i]));
    residues.push_back(is_long ? short_name(i) : resname_[i]);
    chains.push_back(is_long ? pair_of(i) : chain_[i]);
  }
  resname_ = std::move(residues);
  chain_ = std::move(chains);
}

/// A short name starts in column 13 only if its element has two letters, which tells cobalt's "CO "
/// from a carbon's " CO ". Programs that start every name there show by names such as "N   ".
void AtomRecords::take_elements_from_alignment() {
  std::vector<std::string_view> symbols;  // for each aligned name: blank, its element, or "?"
  bool has_indented_names = false;
  for (const std::string_view name : aligned_names_.labels()) {
    has_indented_names = has_indented_names || name.starts_with(' ');
    const bool is_short = name.size() == 4 && is_letter(name[0]) && name[3] == ' ';
    symbols.push_back(!is_short                                            ? ""
                      : molecule::atomic_number_of(name.substr(0, 2)) != 0 ? name.substr(0, 2)
                                                                           : "?");
  }
  if (!has_indented_names || !contains(element_.labels(), "")) return;
  std::vector<bool> is_trusted;
  for (const molecule::ResidueKind kind : molecule::residue_kinds(resname_.labels()))
    is_trusted.push_back(kind == molecule::ResidueKind::other ||
                         kind == molecule::ResidueKind::ion);
  const auto symbol_of = [&](size_t i) { return symbols[aligned_names_.codes()[i]]; };
  for (size_t i = 0; i < table_.count; ++i) {
    // SOD and POT are ions' names, and no symbols.
    if (symbol_of(i) == "?" ||
        (!symbol_of(i).empty() && is_letter(aligned_names_[i][2]) && resname_[i] == name_[i]))
      is_trusted[resname_.codes()[i]] = false;
  }
  TextColumn elements;
  for (size_t i = 0; i < table_.count; ++i)
    elements.push_back(element_[i].empty() && is_trusted[resname_.codes()[i]] ? symbol_of(i)
                                                                              : element_[i]);
  element_ = std::move(elements);
}

std::shared_ptr<const Topology> AtomRecords::finish(const Frame& frame) {
  find_long_chains();
  take_elements_from_alignment();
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
  return molecule::make_topology(std::move(table_), lists_all_bonds_ ? nullptr : &frame);
}

}  // namespace corpuscle::io
