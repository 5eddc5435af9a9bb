// GROMACS structures: a title, a count, atoms in fixed columns and a box, in nanometres.
#include <algorithm>
#include <exception>

#include "base/strings.hpp"
#include "io/formats.hpp"
#include "io/molecular/structures/title_marks.hpp"
#include "io/units.hpp"
#include "molecule/chemistry/atom_table.hpp"

namespace corpuscle::io {
namespace {

constexpr size_t first_number_column = 20;

struct Heading {
  std::string title;
  size_t atoms = 0;
};

/// Gives nothing at the end of the file. The title may be blank, missing or of several lines.
std::optional<Heading> read_heading(LineReader& lines, bool is_first) {
  constexpr int most_title_lines = 4;
  Heading heading;
  auto line = lines.next_filled();
  if (!line) return std::nullopt;
  for (int passed = 0; line && !parse_integer(*line) && passed < most_title_lines; ++passed) {
    heading.title += *line;
    line = lines.next_filled();
  }
  if (!line) throw CutShort();
  std::string count(*line);
  if (heading.title.empty()) {  // the title may itself be a number
    LineReader ahead = lines;
    if (const auto next = ahead.next(); next && parse_integer(*next)) count = *lines.next();
  }
  heading.atoms = lines.count(count, "atoms", is_first ? first_number_column : 0);
  return heading;
}

/// Files of higher precision have wider columns, which the distance between two points shows.
size_t number_width(const LineReader& lines, std::string_view line) {
  const size_t first = line.find('.', first_number_column);
  const size_t second = first == std::string_view::npos ? first : line.find('.', first + 1);
  if (second == std::string_view::npos || line.find('\t') < second) {
    lines.refuse(
        "GRO has fixed columns, with x, y and z from column 21 on, written with decimal points. "
        "This line does not follow that layout.");
  }
  return second - first;
}

std::optional<Cell> read_box(LineReader& lines) {
  const std::string_view line = lines.expect_filled();
  std::vector<std::string_view> words;
  split_words(line, words);
  // From 1,000 nm on, the ten columns of each number are full, and no space is left between them.
  if (const auto points = std::ranges::count(line, '.'); points > std::ssize(words)) {
    words.resize(points);
    for (size_t i = 0; i < words.size(); ++i) {
      const size_t width = (line.find_last_not_of(' ') + 1) / words.size();
      words[i] = columns(line, i * width, width);
    }
  }
  if ((words.size() != 3 && words.size() != 9) || !parse_number(words[0])) {
    lines.refuse("the box should be here, as 3 or 9 numbers. Is the number of atoms right?");
  }
  constexpr int places[9][2] = {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2},
                                {1, 0}, {1, 2}, {2, 0}, {2, 1}};
  glm::dmat3 edges(0);
  for (size_t i = 0; i < words.size(); ++i) {
    edges[places[i][0]][places[i][1]] = angstroms_per_nanometre * lines.number(words[i], "the box");
  }
  return Cell::from_edges(edges);
}

/// A run of a frame's atoms.
struct AtomLines {
  std::vector<float> velocities;
  TextColumn residue_names;
  TextColumn names;
  std::vector<vec3> positions;
  std::vector<int32_t> resid;

  /// `first` is the first one's place among all the frame's atoms.
  void read(LineReader& lines, size_t first, size_t count, size_t all, size_t width,
            bool names_wanted) {
    for (size_t i = first; i < first + count; ++i) {
      const std::string_view line = lines.expect_filled();
      const auto field = [&](size_t place) {
        return columns(line, first_number_column + place * width, width);
      };
      if (line.size() <= first_number_column + 2 * width)
        lines.refuse("atom {} of {} should be here, but the line is too short.", i + 1, all);
      positions.emplace_back(angstroms_per_nanometre *
                             lines.position(field(0), field(1), field(2)));
      for (size_t place = 3; place < 6 && !field(5).empty(); ++place)
        velocities.push_back(angstroms_per_nanometre * parse_number(field(place)).value_or(NAN));
      if (!names_wanted) continue;
      resid.push_back(lines.integer(columns(line, 0, 5), "the residue's number"));
      residue_names.push_back(columns(line, 5, 5));
      names.push_back(columns(line, 10, 5));
    }
  }

  void append(const AtomLines& more) {
    velocities.insert(velocities.end(), more.velocities.begin(), more.velocities.end());
    positions.insert(positions.end(), more.positions.begin(), more.positions.end());
    resid.insert(resid.end(), more.resid.begin(), more.resid.end());
    residue_names.append(more.residue_names);
    names.append(more.names);
  }
};

/// The first frame is all that the user waits for, so it is read in runs on all cores. Later ones
/// have a thread each.
AtomLines read_atoms(const InputFile& file, LineReader& lines, size_t count, bool is_first,
                     bool names_wanted) {
  AtomLines atoms;
  if (count == 0) return atoms;
  LineReader ahead = lines;
  const std::string_view first_line = ahead.expect_filled();
  const size_t width = number_width(ahead, first_line);
  const size_t run = is_first ? 1 << 14 : count;
  std::vector<AtomLines> runs((count + run - 1) / run);
  std::vector<std::exception_ptr> failures(runs.size());
  std::vector<Place> starts;
  while (starts.size() + 1 < runs.size()) {
    starts.push_back(lines.place());
    for (size_t i = 0; i < run && lines.next_filled(); ++i) {
    }
  }
#pragma omp parallel for schedule(dynamic) if (runs.size() > 1)
  for (size_t k = 0; k < runs.size(); ++k) {
    try {
      std::optional<LineReader> own;
      if (k < starts.size()) own.emplace(file, starts[k]);
      runs[k].read(own ? *own : lines, k * run, std::min(run, count - k * run), count, width,
                   names_wanted);
    } catch (...) {
      failures[k] = std::current_exception();
    }
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
  atoms = std::move(runs[0]);
  if (runs.size() == 1) return atoms;
  atoms.positions.reserve(count);
  atoms.resid.reserve(count);
  for (TextColumn* each : {&atoms.names, &atoms.residue_names}) each->reserve(count);
  for (AtomLines& each : std::span(runs).subspan(1)) atoms.append(std::exchange(each, {}));
  return atoms;
}

/// Reads a frame, and leaves `lines` before the box, which is the frame's last line.
Frame read_frame(const InputFile& file, LineReader& lines,
                 const std::shared_ptr<const Topology>& known) {
  const auto heading = read_heading(lines, known == nullptr);
  if (!heading) throw CutShort();
  const bool names_wanted = known == nullptr || known->count != heading->atoms;
  AtomLines atoms = read_atoms(file, lines, heading->atoms, known == nullptr, names_wanted);

  Frame frame;
  LineReader ahead = lines;
  frame.cell = read_box(ahead);
  read_title(heading->title, frame);
  frame.positions = Array(std::move(atoms.positions));
  if (atoms.velocities.size() == 3 * heading->atoms)
    frame.columns["velo"] = number_column(std::move(atoms.velocities), 3);
  frame.topology = known;
  if (!names_wanted) return frame;
  molecule::AtomTable table{.count = heading->atoms, .resid = std::move(atoms.resid)};
  table.texts["resname"] = std::move(atoms.residue_names);
  table.texts["name"] = std::move(atoms.names);
  frame.topology = molecule::make_topology(std::move(table), &frame);
  return frame;
}

class Gro final : public TextTrajectory {
 public:
  using TextTrajectory::TextTrajectory;

 private:
  bool skip_frame(LineReader& lines) override {
    if (!first_.topology) {
      LineReader ahead = lines;
      first_ = read_frame(file(), ahead, nullptr);
      lines.seek(ahead.place());
      lines.skip_frame(1);
      return true;
    }
    const auto heading = read_heading(lines, false);
    if (heading) lines.skip_frame(heading->atoms + 1);
    return heading.has_value();
  }

  Frame decode(Place place, size_t index) const override {
    if (index == 0) return first_;
    LineReader lines(file(), place);
    return read_frame(file(), lines, first_.topology);
  }

  Frame first_;
};

}  // namespace

std::unique_ptr<Trajectory> open_gro(const Opening& opening) {
  return std::make_unique<Gro>(opening);
}

}  // namespace corpuscle::io
