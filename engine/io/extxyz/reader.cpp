// Extended XYZ, as ASE and OVITO write it: a count, a line of keys, and a row for each particle.
#include <algorithm>
#include <cmath>

#include "base/strings.hpp"
#include "data/states/fluid.hpp"
#include "io/extxyz/extxyz.hpp"
#include "io/formats.hpp"
#include "io/molecular/structures/structure_model.hpp"
#include "molecule/chemistry/elements.hpp"
#include "molecule/forcefield/lennard_jones.hpp"

namespace corpuscle::io {
namespace {

using Property = ExtxyzHeader::Property;
using Words = std::span<const std::string_view>;

/// Gathers the rows of one frame.
class Columns {
 public:
  Columns(const LineReader& lines, const ExtxyzHeader& header)
      : lines_(lines), header_(header), numbers_(header.properties.size()) {}

  void add(Words rest) {
    for (size_t i = 0; i < numbers_.size(); ++i) {
      const Property& property = header_.properties[i];
      add(property, rest.first(property.width), numbers_[i]);
      rest = rest.subspan(property.width);
    }
    ++table_.count;
  }

  StructureModel finish() {
    Frame frame{.step = header_.step, .time = header_.time, .cell = header_.cell};
    frame.cutoff = header_.cutoff;
    frame.ids = Array(std::move(ids_));
    for (size_t i = 0; i < numbers_.size(); ++i) {
      const Property& property = header_.properties[i];
      if (numbers_[i].size() != table_.count * property.width || table_.count == 0) continue;
      frame.columns[property.name] = exact_column(std::move(numbers_[i]), property.width);
    }
    if (frame.columns.contains("type")) add_pair_columns(frame.columns);
    const bool has_only_types = name_species(frame.columns);
    table_.metadata = header_.metadata;
    StructureModel model{std::move(frame), std::move(table_)};
    model.set_positions(positions_);
    if (has_only_types) model.identify_particles();
    return model;
  }

 private:
  /// Whether species that are all numbers count types. Atomic numbers hardly ever run 1, 2, 3.
  bool are_types(const std::vector<double>& numbers) const {
    const auto [lowest, highest] = std::ranges::minmax(numbers);
    return header_.is_from_lammps || header_.declared || lowest < 1 || highest > 118 ||
           highest == static_cast<double>(numbers.size());
  }

  /// A species is an element's symbol or number, a name such as CA1, or the number of a type.
  /// Gives whether they are types.
  bool name_species(NumberColumns& columns) {
    const auto set_elements = [&](std::span<const double> numbers) {
      TextColumn& symbols = table_.texts["element"];
      for (const double number : numbers)
        symbols.push_back(
            molecule::element(number >= 1 && number < 256 ? static_cast<uint8_t>(number) : 0)
                .symbol);
    };
    std::vector<double> numbers;
    for (const std::string& label : species_.labels()) {
      if (const auto number = parse_integer(label)) numbers.push_back(static_cast<double>(*number));
    }
    const bool are_numbers = !numbers.empty() && numbers.size() == species_.labels().size();
    if (are_numbers || species_.size() == 0) {
      for (const char* name : {"Z", "z", "numbers", "atomic_number", "atomic_numbers"}) {
        const auto* column = find_in(columns, name);
        if (column == nullptr || column->width != 1) continue;
        set_elements(std::get<Array<double>>(column->exact).host());
        return false;
      }
    }
    if (!are_numbers) {
      if (species_.size() > 0) table_.texts["element"] = std::move(species_);
      return false;
    }
    auto each_number = mapped(species_.codes(), [&](uint32_t code) { return numbers[code]; });
    if (!are_types(numbers)) {
      set_elements(each_number);
      return false;
    }
    columns.try_emplace("type", exact_column(std::move(each_number)));
    table_.texts.try_emplace("name", std::move(species_));
    return true;
  }

  /// From the key LJ_pairs, with which molecular dynamics saves its atoms.
  void add_pair_columns(NumberColumns& columns) const {
    const auto type_count =
        static_cast<size_t>(std::sqrt(static_cast<double>(header_.pairs.size()) / 2));
    if (type_count < 2 || columns["type"].values.size() != table_.count) return;
    std::vector<dvec2> pairs(type_count * type_count);
    for (size_t k = 0; k < pairs.size(); ++k)
      pairs[k] = {header_.pairs[2 * k], header_.pairs[2 * k + 1]};
    std::vector<uint32_t> types = mapped(columns["type"].values.host(), [&](const float type) {
      return type >= 1 && type <= most_atom_types ? static_cast<uint32_t>(type) - 1 : UINT32_MAX;
    });
    molecule::add_self_pairs(columns, types, type_count, pairs);
  }

  void add(const Property& property, Words words, std::vector<double>& numbers) {
    if (property.name == "pos") {
      positions_.push_back(lines_.position(words[0], words[1], words[2]));
    } else if (property.name == "species" && words.size() == 1) {
      species_.push_back(words[0]);
    } else if (property.type == 'S') {
      // A column is called element only beside species, which has that meaning.
      if (property.name == "element") return;
      table_.texts[property.name].push_back(join({words.begin(), words.end()}, " "));
    } else if (property.type == 'I' && words.size() == 1 && is_one_of(property.name, "id resid")) {
      const int64_t value = lines_.integer(words[0], property.name);
      property.name == "id" ? ids_.push_back(value) : table_.resid.push_back(value);
    } else {
      for (const std::string_view word : words) numbers.push_back(value_of(property, word));
    }
  }

  double value_of(const Property& property, std::string_view word) const {
    const std::string lower = is_digit(word.empty() ? ' ' : word.back()) ? "" : lower_case(word);
    if (property.type == 'L' && is_one_of(lower, "t true f false")) return lower[0] == 't' ? 1 : 0;
    const bool is_radius = property.name == "radius";
    const bool must_be_finite = is_radius || property.name == "mass";
    if (!must_be_finite && is_one_of(lower, "nan -nan")) return NAN;
    if (!must_be_finite && is_one_of(lower, "inf -inf")) {
      return lower[0] == '-' ? -INFINITY : INFINITY;
    }
    const double value = lines_.number(word, property.name);
    if (is_radius && (value < 0 || value > 1e30)) lines_.refuse("a radius cannot be {}.", value);
    return value;
  }

  const LineReader& lines_;
  const ExtxyzHeader& header_;
  molecule::AtomTable table_;
  TextColumn species_;
  std::vector<std::vector<double>> numbers_;
  std::vector<dvec3> positions_;
  std::vector<int64_t> ids_;
};

class Extxyz final : public TextTrajectory {
 public:
  using TextTrajectory::TextTrajectory;

 private:
  bool skip_frame(LineReader& lines) override {
    const bool is_first = !first_.topology;
    const auto count = read_extxyz_count(lines, is_first);
    if (!count) return false;
    if (is_first) {
      LineReader ahead = lines;
      first_ = read_frame(ahead, *count);
    }
    read_extxyz_header(lines);
    lines.skip_frame(*count);
    return true;
  }

  Frame decode(Place place, size_t index) const override {
    if (index == 0) return first_;
    LineReader lines(file(), place);
    return read_frame(lines, read_extxyz_count(lines, false).value_or(0));
  }

  Frame read_frame(LineReader& lines, size_t count) const {
    const ExtxyzHeader header = read_extxyz_header(lines);
    ExtxyzRows rows(lines, header);
    Columns gathered(lines, header);
    for (size_t i = 0; i < count; ++i) gathered.add(rows.next());
    return namer_.named(gathered.finish());
  }

  AtomNamer namer_;
  Frame first_;
};

}  // namespace

std::unique_ptr<Trajectory> open_extxyz(const Opening& opening) {
  return std::make_unique<Extxyz>(opening);
}

}  // namespace corpuscle::io
