#include <algorithm>
#include <map>
#include <set>

#include "base/strings.hpp"
#include "io/extxyz/extxyz.hpp"

namespace corpuscle::io {
namespace {

/// Takes a word, or what stands in quotes or brackets, from the front of `rest`.
std::string_view take_item(std::string_view& rest, bool is_key) {
  size_t end = 0;
  int depth = 0;
  char quote = 0;
  for (; end < rest.size(); ++end) {
    const char c = rest[end];
    if (quote != 0) {
      if (c == '\\') ++end;
      if (c == quote) quote = 0;
    } else if (c == '"' || (c == '\'' && end == 0)) {
      quote = c;
    } else if (!is_key && (c == '[' || c == '{' || c == ']' || c == '}')) {
      depth += c == '[' || c == '{' ? 1 : -1;
    } else if (depth <= 0 && (is_space(c) || (is_key && c == '='))) {
      break;
    }
  }
  std::string_view item = rest.substr(0, end);
  rest = trim(rest.substr(item.size()));
  if (item.size() >= 2 && (item[0] == '"' || item[0] == '\'')) {
    item = item.substr(1, item.size() - 2);
  }
  return item;
}

/// The values of a line of key=value pairs, by their keys in lower case.
std::map<std::string, std::string> read_pairs(std::string_view line) {
  std::map<std::string, std::string> pairs;
  for (std::string_view rest = trim(line); !rest.empty();) {
    const std::string key = lower_case(take_item(rest, true));
    if (!rest.starts_with('=')) continue;
    rest = trim(rest.substr(1));
    pairs[key] = take_item(rest, false);
  }
  return pairs;
}

/// The entries of "1 2 3" or [[1, 2], [3, 4]].
std::vector<std::string> entries(std::string value) {
  std::ranges::replace_if(
      value, [](char c) { return std::string_view("[]{},").find(c) != std::string_view::npos; },
      ' ');
  std::vector<std::string_view> words;
  split_words(value, words);
  return {words.begin(), words.end()};
}

std::vector<ExtxyzHeader::Property> parse_properties(const LineReader& lines,
                                                     std::string_view declared) {
  constexpr std::string_view known_names =
      "species pos velo forces mass radius type epsilon rmin_half id charge resid name resname "
      "chain segname";
  constexpr std::pair<std::string_view, std::string_view> aliases[] = {
      {"element", "species"}, {"positions", "pos"}, {"masses", "mass"}, {"velocities", "velo"}};
  const std::vector<std::string> parts = split(declared, ':');
  if (parts.size() % 3 != 0) lines.refuse("Properties must be a list of name:type:width.");
  std::vector<ExtxyzHeader::Property> properties;
  std::set<std::string> names;
  for (size_t i = 0; i < parts.size(); i += 3) {
    std::string name =
        is_one_of(lower_case(parts[i]), known_names) ? lower_case(parts[i]) : parts[i];
    for (const auto& [alias, meaning] : aliases) {
      const auto is_meaning = [&](const std::string& part) {
        return same_ignoring_case(part, meaning);
      };
      if (same_ignoring_case(name, alias) && std::ranges::none_of(parts, is_meaning)) {
        name = meaning;
      }
    }
    const std::string type = upper_case(parts[i + 1]);
    const int64_t width = parse_integer(parts[i + 2]).value_or(0);
    if (!is_one_of(type, "R I L S") || width < 1 || width > int64_t{LineReader::longest_line}) {
      lines.refuse("the column {} needs a type of R, I, L or S, and a width.", excerpt(name));
    }
    if (!names.insert(name).second) {
      lines.refuse("Properties names the column {} twice.", excerpt(name));
    }
    if (is_one_of(name, "radius mass") && (width != 1 || type == "S")) {
      lines.refuse("the column {0} must be one number, as {0}:R:1.", name);
    }
    properties.push_back({name, type[0], static_cast<size_t>(width)});
  }
  const auto is_position = [](const auto& each) {
    return each.name == "pos" && each.width == 3 && each.type != 'S';
  };
  if (std::ranges::none_of(properties, is_position))
    lines.refuse("Properties has no pos:R:3, the column of positions.");
  return properties;
}

/// As Cell::from_edges(), but edges of length 1 make a box too.
std::optional<Cell> box_with_edges(const glm::dmat3& edges) {
  if (const auto cell = Cell::from_edges(edges)) return cell;
  std::optional<Cell> box = Cell::from_edges(2.0 * edges);
  for (int axis = 0; box && axis < 3; ++axis) {
    if (box->periodic[axis]) box->edges[axis] = edges[axis];
  }
  return box;
}

/// A value that is meant as one number, though perhaps with a decimal comma, which is refused, or
/// with Fortran's exponent. Other values, such as a date or a time of day, give nothing.
std::optional<double> stated_number(const LineReader& lines, std::string value,
                                    std::string_view key) {
  if (value.ends_with(',')) value.pop_back();
  std::string plain = value;
  std::ranges::replace(plain, ',', '.');
  std::ranges::replace_if(plain, [](char c) { return c == 'D' || c == 'd'; }, 'e');
  return parse_number(plain) ? std::optional(lines.number(value, key)) : std::nullopt;
}

/// `lines` has just given `line`, and names it in errors.
ExtxyzHeader parse_header(const LineReader& lines, std::string_view line) {
  ExtxyzHeader header;
  auto pairs = read_pairs(line);
  header.declared = pairs.contains("properties");
  if (header.declared) header.properties = parse_properties(lines, pairs["properties"]);
  if (pairs.contains("lattice")) {
    const std::vector<std::string> words = entries(pairs["lattice"]);
    if (words.size() != 9) {
      lines.refuse("Lattice needs nine numbers with decimal points, in quotes.");
    }
    glm::dmat3 edges;
    for (int i = 0; i < 9; ++i) edges[i / 3][i % 3] = lines.number(words[i], "an entry of Lattice");
    header.lattice = edges;
    header.box = box_with_edges(edges);
  }
  if (header.box && pairs.contains("pbc")) {
    const std::vector<std::string> words = entries(lower_case(pairs["pbc"]));
    const auto is_flag = [](const std::string& word) {
      return is_one_of(word, "t true 1 f false 0");
    };
    if (words.size() != 3 || !std::ranges::all_of(words, is_flag)) {
      lines.refuse("pbc must be three flags in quotes, like \"T T F\".");
    }
    for (int axis = 0; axis < 3; ++axis) {
      header.box->periodic[axis] = header.box->periodic[axis] && is_one_of(words[axis], "t true 1");
    }
  }
  // An Origin that does not start with a number says where the structure came from.
  if (const auto words = entries(pairs["origin"]);
      header.box && !words.empty() && parse_number(words[0]) && words.size() > 1) {
    if (words.size() != 3)
      lines.refuse("Origin needs three numbers with decimal points, in quotes.");
    for (int axis = 0; axis < 3; ++axis)
      header.origin[axis] = lines.number(words[axis], "an entry of Origin");
  }
  if (header.box) header.box->corner = header.origin;
  // The comment of a plain XYZ file is free text, so nothing in it is refused.
  const auto number = [&](const char* key) {
    const std::string& value = pairs[lower_case(key)];
    return header.declared || header.box ? stated_number(lines, value, key) : parse_number(value);
  };
  if (const auto g = number("G"); g > 0) header.gravitational_constant = g;
  if (header.gravitational_constant || header.place_of("internal_energy", 1) ||
      Cell::from_edges(header.lattice))
    header.cell = header.box;
  header.body_units =
      BodyUnits::named(pairs["length_unit"], pairs["mass_unit"], pairs["speed_unit"]);
  header.bonds = parse_integer(pairs["bonds"]).value_or(0);
  header.cutoff = number("LJ_cutoff").value_or(0);
  for (const std::string& word : entries(pairs["lj_pairs"]))
    header.pairs.push_back(lines.number(word, "an entry of LJ_pairs"));
  for (const char* key : {space_group_key, "G", "Length_unit", "Mass_unit", "Speed_unit", "Bonds",
                          "LJ_cutoff", "LJ_pairs"}) {
    if (const std::string& value = pairs[lower_case(key)]; !value.empty())
      header.metadata[key] = value;
  }
  header.time = number("Time");
  header.step = parse_integer(pairs[pairs.contains("step") ? "step" : "timestep"]).value_or(0);
  // Such as "Atoms. Timestep: 100 Time: 0.500000"
  const std::vector<std::string> words = entries(std::string(line.substr(0, 100)));
  header.is_from_lammps = words.size() > 2 && words[0] == "Atoms." && words[1] == "Timestep:";
  if (header.is_from_lammps) header.step = parse_integer(words[2]).value_or(0);
  return header;
}

}  // namespace

std::string extxyz_cell_keys(const Cell& cell) {
  const auto three = [](dvec3 values) { return text("{} {} {}", values.x, values.y, values.z); };
  const auto repeats = [&](int axis) { return cell.periodic[axis] ? 'T' : 'F'; };
  return text(R"(Lattice="{} {} {}" Origin="{}" pbc="{} {} {}")", three(cell.edges[0]),
              three(cell.edges[1]), three(cell.edges[2]), three(cell.corner), repeats(0),
              repeats(1), repeats(2));
}

std::optional<size_t> read_extxyz_count(LineReader& lines, bool is_first) {
  constexpr size_t shortest_row = 5;
  auto line = lines.next_filled();
  while (line && trim(*line).starts_with('#')) line = lines.next_filled();
  if (!line) return std::nullopt;
  return lines.count(*line, "atoms", is_first ? shortest_row : 0);
}

ExtxyzHeader read_extxyz_header(LineReader& lines) {
  auto line = lines.next();
  if (!line) throw CutShort();
  if (trim(*line).empty()) {
    LineReader ahead = lines;
    if (const auto next = ahead.next_filled(); next && next->find('=') != std::string_view::npos) {
      line = lines.next_filled();
    }
  }
  return parse_header(lines, *line);
}

std::optional<size_t> ExtxyzHeader::place_of(std::string_view names, size_t width) const {
  size_t place = 0;
  for (const Property& property : properties) {
    if (is_one_of(lower_case(property.name), names) && property.width == width) return place;
    place += property.width;
  }
  return std::nullopt;
}

}  // namespace corpuscle::io
