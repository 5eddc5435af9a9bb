// CHARMM's coordinate cards, in the standard and the extended layout.
#include "base/strings.hpp"
#include "io/formats.hpp"
#include "io/molecular/structures/structure_model.hpp"

namespace corpuscle::io {
namespace {

constexpr size_t card_fields = 10;
/// Two counters, the residue's and the atom's name, x, y, z, the segment, resid and a weight.
constexpr size_t standard_starts[card_fields + 1] = {0, 5, 10, 15, 20, 30, 40, 50, 55, 60, 70};
constexpr size_t extended_starts[card_fields + 1] = {0, 10, 20, 30, 40, 60, 80, 100, 110, 120, 140};

/// Large numbers touch and segments can be blank, and then only the columns tell fields apart.
void split_card(std::string_view line, bool is_extended, std::vector<std::string_view>& words) {
  split_words(line, words);
  if (words.size() == card_fields) return;
  const size_t* starts = is_extended ? extended_starts : standard_starts;
  words.resize(card_fields);
  for (size_t i = 0; i < card_fields; ++i)
    words[i] = columns(line, starts[i], starts[i + 1] - starts[i]);
}

}  // namespace

std::unique_ptr<Trajectory> open_charmm_crd(const Opening& opening) {
  LineReader lines(*opening.file);
  auto line = lines.next_filled();
  while (line && trim(*line).starts_with('*')) line = lines.next_filled();
  if (!line) fail("{}: the file has a title, and no atoms.", opening.file->name());
  std::vector<std::string_view> words;
  split_words(*line, words);
  const bool is_extended = words.size() > 1;
  const size_t count = lines.count(words[0], "atoms", 2 * card_fields);

  StructureModel model;
  TextColumns& texts = model.atoms.texts;
  std::vector<dvec3> positions;
  std::vector<float> weights;
  while ((line = lines.next_filled())) {
    split_card(*line, is_extended, words);
    positions.push_back(lines.position(words[4], words[5], words[6]));
    const auto resid = parse_resid(words[8].empty() ? words[1] : words[8]);
    if (!resid) lines.refuse("the residue's number should be here, and not {}.", excerpt(words[8]));
    model.atoms.resid.push_back(resid->first);
    texts["insertion"].push_back(resid->second);
    texts["resname"].push_back(words[2]);
    texts["name"].push_back(words[3]);
    texts["segname"].push_back(words[7]);
    texts["chain"].push_back(words[7].substr(0, 1));  // as in a PSF
    weights.push_back(words[9].empty() ? 0 : lines.number(words[9], "the weight"));
  }
  // A count of 0 means as many as there are.
  if (positions.empty() || (count > 0 && count != positions.size()))
    fail("{}: it counts {} atoms, but lists {}.", opening.file->name(), count, positions.size());
  model.set_positions(positions);
  model.frame.columns["beta"] = number_column(std::move(weights));
  return single_frame(opening, std::move(model).named());
}

}  // namespace corpuscle::io
