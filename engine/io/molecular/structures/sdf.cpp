// MDL's molfiles and SD files, V2000 and V3000. Each molecule is a frame.
#include <map>

#include "base/strings.hpp"
#include "io/formats.hpp"
#include "io/molecular/structures/structure_model.hpp"

namespace corpuscle::io {
namespace {

class SdfRecord {
 public:
  explicit SdfRecord(LineReader& lines) : lines_(lines) {}

  std::optional<StructureModel> read() {
    const std::optional<std::string> counts = find_counts();
    if (!counts) return std::nullopt;
    counts->find("V3000") != std::string::npos ? read_v3000() : read_v2000(*counts);
    if (positions_.empty()) lines_.refuse("the molecule has no atoms.");
    while (const auto line = lines_.next()) {
      if (line->starts_with("$$$$")) break;
    }
    model_.set_positions(positions_);
    model_.bonds_by_distance = false;
    return std::move(model_);
  }

 private:
  /// The counts line follows three lines, which may be blank, and in old files names no version.
  std::optional<std::string> find_counts() {
    for (int filled = 0; filled < 8; ++filled) {
      const Place start = lines_.place();
      const auto line = lines_.next_filled();
      if (!line && filled == 0) return std::nullopt;
      if (!line) throw CutShort();
      std::string upper = upper_case(*line);
      if (trim(upper).ends_with("V2000") || trim(upper).ends_with("V3000")) return upper;
      header_lines_ += lines_.place().line - start.line;
      if (header_lines_ == 4 && parse_integer(columns(upper, 0, 3)) &&
          parse_integer(columns(upper, 3, 3)))
        return upper;
    }
    lines_.refuse(
        "this molecule has no counts line, which should be its fourth line and end in V2000 or "
        "V3000.");
  }

  std::string_view next_row() {
    const auto line = lines_.next_filled();
    if (!line || !lines_.line_ended()) throw CutShort();
    return *line;
  }

  void add_atom(int64_t number, std::string_view symbol, dvec3 position) {
    if (!places_.emplace(number, positions_.size()).second)
      lines_.refuse("two atoms have the number {}.", number);
    positions_.push_back(position);
    model_.atoms.texts["element"].push_back(symbol);
  }

  void add_bond(std::string_view from, std::string_view to, std::string_view order) {
    const auto place = [&](std::string_view word) {
      const auto* found = find_in(places_, lines_.integer(word, "an atom of a bond"));
      if (found == nullptr) lines_.refuse("a bond names the atom {}, which is missing.", word);
      return *found;
    };
    model_.atoms.bonds.push_back({place(from), place(to)});
    model_.atoms.bond_orders.state(model_.atoms.bonds.back(), bond_order_named(order));
  }

  void read_v2000(const std::string& counts) {
    const size_t atoms = lines_.count(columns(counts, 0, 3), "atoms", 0);
    const size_t bonds = lines_.count(columns(counts, 3, 3), "bonds", 0);
    for (size_t i = 0; i < atoms; ++i) {
      split_decimals(next_row(), 4, words_);
      if (words_.size() < 4 || parse_number(words_[3]))
        lines_.refuse("atom {} of {} should be here, as x, y, z and a symbol.", i + 1, atoms);
      add_atom(static_cast<int64_t>(i) + 1, words_[3],
               lines_.position(words_[0], words_[1], words_[2]));
    }
    for (size_t i = 0; i < bonds; ++i) {
      const std::string_view row = next_row();
      add_bond(columns(row, 0, 3), columns(row, 3, 3), columns(row, 6, 3));
    }
  }

  void read_v3000() {
    std::string block;
    for (std::string row;; row.clear()) {
      // A row that ends in a dash goes on in the next line.
      do {
        if (!row.empty()) row.pop_back();
        const std::string_view line = lines_.expect_filled();
        if (line.starts_with("M  END")) return;
        row += trim(line).substr(std::min<size_t>(7, trim(line).size()));
      } while (row.ends_with('-'));
      split_words(row, words_);
      if (words_.size() == 2 && is_one_of(words_[0], "BEGIN END")) {
        block = words_[0] == "BEGIN" ? words_[1] : "";
      } else if (is_one_of(block, "ATOM BOND")) {
        if (words_.size() < (block == "ATOM" ? 5U : 4U))
          lines_.refuse("the row has too few values.");
        block == "BOND" ? add_bond(words_[2], words_[3], words_[1])
                        : add_atom(lines_.integer(words_[0], "the atom's number"), words_[1],
                                   lines_.position(words_[2], words_[3], words_[4]));
      }
    }
  }

  LineReader& lines_;
  uint64_t header_lines_ = 0;
  std::vector<std::string_view> words_;
  std::vector<dvec3> positions_;
  std::map<int64_t, uint32_t> places_;
  StructureModel model_;
};

}  // namespace

std::unique_ptr<Trajectory> open_sdf(const Opening& opening) {
  return std::make_unique<ModelTrajectory>(
      opening, [](LineReader& lines) { return SdfRecord(lines).read(); });
}

}  // namespace corpuscle::io
