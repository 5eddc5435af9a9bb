// CHARMM and X-PLOR protein structure files: atoms and all their bonds.
#include "base/strings.hpp"
#include "io/formats.hpp"
#include "molecule/chemistry/atom_table.hpp"

namespace corpuscle::io {
namespace {

/// Reads on to a heading such as "3341 !NATOM", and gives its count.
std::optional<size_t> find_section(LineReader& lines, std::string_view mark, std::string_view items,
                                   size_t bytes_each) {
  while (const auto line = lines.next()) {
    const size_t at = line->find('!');
    if (at == std::string_view::npos || !parse_integer(line->substr(0, at))) continue;
    if (upper_case(trim(line->substr(at + 1))).starts_with(mark)) {
      return lines.count(line->substr(0, at), items, bytes_each);
    }
  }
  return std::nullopt;
}

void read_atoms(LineReader& lines, molecule::AtomTable& table) {
  std::vector<float> charges;
  std::vector<float> masses;
  std::vector<std::string_view> words;
  for (size_t i = 0; i < table.count; ++i) {
    const auto line = lines.next_filled();
    if (!line || line->find("!N") != std::string_view::npos) {
      lines.refuse("the atoms end after {} of the {} that !NATOM promises.", i, table.count);
    }
    split_words(*line, words);
    // Where the segment's name is blank, the charge comes one word early.
    if (words.size() >= 7 && words[5].find('.') != std::string_view::npos &&
        parse_number(words[5])) {
      words.insert(words.begin() + 1, "");
    }
    if (words.size() < 8) {
      lines.refuse(
          "an atom needs a number, segment, residue number and name, name, type, charge and mass.");
    }
    const auto resid = parse_resid(words[2]);
    if (!resid) lines.refuse("the residue's number should be here, and not {}.", excerpt(words[2]));
    table.resid.push_back(resid->first);
    table.texts["insertion"].push_back(resid->second);
    table.texts["segname"].push_back(words[1]);
    table.texts["chain"].push_back(words[1].substr(0, 1));  // as in VMD
    table.texts["resname"].push_back(words[3]);
    table.texts["name"].push_back(words[4]);
    table.texts["type"].push_back(words[5]);
    charges.push_back(lines.number(words[6], "the charge"));
    masses.push_back(lines.number(words[7], "the mass"));
  }
  table.numbers["charge"] = number_column(std::move(charges));
  table.numbers["mass"] = number_column(std::move(masses));
}

std::vector<Bond> read_bonds(LineReader& lines, size_t count, size_t atoms) {
  std::vector<uint32_t> ends;
  std::vector<std::string_view> words;
  while (ends.size() < 2 * count) {
    const auto line = lines.next_filled();
    if (!line || line->find('!') != std::string_view::npos) {
      lines.refuse("the bonds end after {} of the {} that !NBOND promises.", ends.size() / 2,
                   count);
    }
    split_words(*line, words);
    for (const std::string_view word : words) {
      const int64_t serial = lines.integer(word, "an atom of a bond");
      if (serial < 1 || std::cmp_greater(serial, atoms)) {
        lines.refuse("a bond names atom {}, but there are {} atoms.", serial, atoms);
      }
      ends.push_back(serial - 1);
    }
  }
  std::vector<Bond> bonds(count);
  for (size_t i = 0; i < count; ++i) bonds[i] = {ends[2 * i], ends[2 * i + 1]};
  return bonds;
}

}  // namespace

std::shared_ptr<const Topology> read_psf(const InputFile& file) {
  LineReader lines(file);
  molecule::AtomTable table;
  table.count = find_section(lines, "NATOM", "atoms", 14).value_or(0);
  if (table.count == 0) {
    fail("{}: the file has no atoms under !NATOM, so it is not a PSF.", file.name());
  }
  read_atoms(lines, table);
  // An atom more than was promised would be lost without a word.
  LineReader ahead = lines;
  if (const auto line = ahead.next_filled(); line && line->find('!') == std::string_view::npos) {
    lines.refuse("more atoms follow than the {} that !NATOM promises.", table.count);
  }
  table.bonds =
      read_bonds(lines, find_section(lines, "NBOND", "bonds", 4).value_or(0), table.count);
  return molecule::make_topology(std::move(table));
}

}  // namespace corpuscle::io
