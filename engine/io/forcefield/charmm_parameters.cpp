// CHARMM parameter, topology and stream files: NONBONDED and NBFIX values, and the atom types of
// each RESI.
#include <cmath>

#include "base/strings.hpp"
#include "io/forcefield/parameter_files.hpp"
#include "io/stream/line_reader.hpp"

namespace corpuscle::io {
namespace {

/// The next statement, in capitals and without its comment. A line that ends in a hyphen runs on in
/// the next.
std::optional<std::string> next_charmm_statement(LineReader& lines) {
  std::string statement;
  while (const auto line = lines.next_filled()) {
    const std::string_view words = trim(line->substr(0, line->find('!')));
    if (words.empty() || words.starts_with('*')) continue;
    statement += upper_case(words);
    if (!words.ends_with('-')) return statement;
    statement.back() = ' ';
  }
  return statement.empty() ? std::nullopt : std::optional(statement);
}

molecule::LennardJones read_values(const LineReader& lines,
                                   const std::vector<std::string_view>& words) {
  if (words.size() != 4 && words.size() != 7) {
    lines.refuse(
        "a NONBONDED line has a type, a number that is ignored, epsilon and Rmin/2, and may "
        "have three more for 1-4 pairs. This one has {} words, starting with {}.",
        words.size(), excerpt(words[0]));
  }
  if (words[0].find_first_of("*%#") != std::string_view::npos) {
    lines.refuse("the type {} has a wildcard. Give each type a line of its own.",
                 excerpt(words[0]));
  }
  lines.number(words[1], "the number after the type");
  const molecule::LennardJones values{
      static_cast<float>(std::abs(lines.number(words[2], "epsilon"))),
      static_cast<float>(lines.number(words[3], "Rmin/2"))};
  if (!values.is_usable()) lines.refuse("the values of {} are out of range.", excerpt(words[0]));
  return values;
}

void read_pair(const LineReader& lines, const std::vector<std::string_view>& words,
               molecule::ForceField& field) {
  if (words.size() != 4 && words.size() != 6) {
    lines.refuse(
        "an NBFIX line has two types, epsilon and Rmin, and may have two more for 1-4 pairs. This "
        "one has {} words, starting with {}.",
        words.size(), excerpt(words[0]));
  }
  const molecule::LennardJones values{
      static_cast<float>(std::abs(lines.number(words[2], "epsilon"))),
      static_cast<float>(lines.number(words[3], "Rmin") / 2)};
  if (!values.is_usable()) lines.refuse("the values of {} are out of range.", excerpt(words[0]));
  field.fix_pair(words[0], words[1], values);
}

}  // namespace

void read_charmm(const InputFile& file, molecule::ForceField& field) {
  // CHARMM reads four letters of a keyword.
  constexpr std::string_view other_sections =
      "END ATOM BOND ANGL THET DIHE PHI IMPR IMPH CMAP HBON THOL NBTH READ RETU PRES";
  enum class Section { other, nonbonded, nbfix };
  LineReader lines(file);
  std::vector<std::string_view> words;
  Section section = Section::other;
  bool has_sections = false;
  std::map<std::string, std::string>* residue = nullptr;
  while (const auto statement = next_charmm_statement(lines)) {
    split_words(*statement, words);
    if (words.empty()) continue;
    const std::string_view keyword = words[0].substr(0, 4);
    has_sections = has_sections || is_one_of(keyword, "RESI PRES NONB NBON BOND ANGL DIHE NBFI");
    if (keyword == "RESI" && words.size() > 1) {
      residue = &(field.residues[std::string(words[1])] = {});
      section = Section::other;
    } else if (keyword == "ATOM" && residue != nullptr && words.size() > 2) {
      (*residue)[std::string(words[1])] = words[2];
    } else if (is_one_of(keyword, "NONB NBON")) {
      section = Section::nonbonded;
    } else if (keyword == "NBFI") {
      section = Section::nbfix;
    } else if (is_one_of(keyword, other_sections)) {
      section = Section::other;
      if (is_one_of(keyword, "END READ PRES")) residue = nullptr;
    } else if (section == Section::nbfix) {
      read_pair(lines, words, field);
    } else if (section == Section::nonbonded &&
               words[0] != "CUTNB") {  // options, where their hyphen is left out
      field.types[std::string(words[0])] = read_values(lines, words);
    }
  }
  if (!has_sections)
    fail("{}: it has none of the sections of a CHARMM file, such as NONBONDED.", file.name());
}

}  // namespace corpuscle::io
