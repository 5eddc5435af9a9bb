// chemfiles writes the files that these tests read, as a second opinion on each format.
#include <catch2/generators/catch_generators.hpp>
#include <chemfiles/Frame.hpp>
#include <chemfiles/Trajectory.hpp>

#include <algorithm>
#include <array>
#include <bit>

#include "support/fixtures.hpp"

namespace corpuscle::test {
namespace {

constexpr size_t frame_count = 4;

/// Tight threes, like water, and then loose atoms, so that XTC uses runs of several lengths.
std::vector<vec3> positions_of(size_t frame, size_t atoms, float side) {
  std::vector<vec3> positions = random_points(atoms, side, frame);
  const std::vector<vec3> offsets = random_points(atoms, 1.5F, frame + 100);
  for (size_t i = 0; i < atoms * 3 / 4; ++i) positions[i] = positions[i - i % 3] + offsets[i];
  return positions;
}

std::string write_trajectory(const Scratch& scratch, const std::string& name, size_t atoms,
                             float side = 40) {
  chemfiles::Trajectory file(scratch.path(name), 'w');
  for (size_t index = 0; index < frame_count; ++index) {
    chemfiles::Frame frame(chemfiles::UnitCell({30, 40, 50}, {80, 70, 110}));
    for (const vec3& each : positions_of(index, atoms, side)) {
      frame.add_atom(chemfiles::Atom("Ar"), {each.x, each.y, each.z});
    }
    file.write(frame);
  }
  return scratch.path(name);
}

/// Writes DCD by hand, for the dialects that chemfiles does not.
class DcdBytes {
 public:
  DcdBytes(bool swapped, int version, int fixed_atoms) : swapped_(swapped) {
    std::array<int32_t, 20> control{999, 100, 50};
    control[8] = fixed_atoms;
    control[10] = 1;
    control[19] = version;
    put(84);
    bytes += "CORD";
    for (const int32_t each : control) put(each);
    put(84);
    for (const int32_t each : {4, 1}) put(each);  // a title whose record claims too little
    bytes += std::string(80, '*');
    put(4);
    record<int32_t>({2});
  }

  template <class T>
  void record(const std::vector<T>& values) {
    put<int32_t>(values.size() * sizeof(T));
    for (const T each : values) put(each);
    put<int32_t>(values.size() * sizeof(T));
  }

  std::string bytes;

 private:
  template <class T>
  void put(T value) {
    auto raw = std::bit_cast<std::array<char, sizeof(T)>>(value);
    if (swapped_) std::ranges::reverse(raw);
    bytes.append(raw.data(), raw.size());
  }

  bool swapped_;
};

}  // namespace

TEST_CASE("Trajectories give back what was written", "[io]") {
  const std::string name = GENERATE("a.dcd", "a.xtc", "a.trr", "a.nc");
  // For XTC: unpacked, then fields of up to 32 bits, of 64, of more, and a field for each axis.
  const auto [atoms, side] =
      GENERATE(table<size_t, float>({{5, 40}, {300, 8}, {300, 40}, {300, 6e4F}, {300, 3e5F}}));
  INFO(name << " with " << atoms << " atoms in " << side);
  const Scratch scratch;
  const auto frames = read_frames(write_trajectory(scratch, name, atoms, side));
  REQUIRE(frames.size() == frame_count);
  for (size_t index = 0; index < frame_count; ++index) {
    const auto wanted = positions_of(index, atoms, side);
    REQUIRE(frames[index].positions.size() == atoms);
    float worst = 0;
    for (size_t i = 0; i < atoms; ++i) {
      worst = std::max(worst, glm::distance(frames[index].positions.host()[i], wanted[i]));
    }
    CHECK(worst < (name == "a.xtc" ? 0.009 : 0) + 3e-7 * side);
    const std::array cell{30.0, 40.0, 50.0, 80.0, 70.0, 110.0};
    for (size_t i = 0; i < 6; ++i) {
      CHECK_THAT(frames[index].cell->lengths_and_angles()[i], WithinAbs(cell[i], 1e-3));
    }
  }
}

TEST_CASE("A half-written last frame is left out, with a warning", "[io]") {
  const std::string name = GENERATE("a.dcd", "a.xtc", "a.trr", "a.nc", "a.xyz", "a.gro", "a.pdb");
  const Scratch scratch;
  write_trajectory(scratch, name, 100);
  std::string content = scratch.read(name);
  content.resize(content.size() * 7 / 8);
  std::string warning;
  CHECK(read_frames(scratch.write(name, content), [&](const std::string& said) {
          warning = said;
        }).size() == frame_count - 1);
  CHECK_THAT(warning, ContainsSubstring(name + ": frame 3 is incomplete"));
}

TEST_CASE("A text frame that is cut within its last number is not misread", "[io]") {
  const Scratch scratch;
  const std::string frame = "1\n\nAr 1.000 2.000 34.500\n";
  CHECK(read_frames(scratch.write("a.xyz", frame + frame.substr(0, frame.size() - 1))).size() == 2);
  for (size_t lost = 2; lost < 20; ++lost) {
    CHECK(
        read_frames(scratch.write("a.xyz", frame + frame.substr(0, frame.size() - lost))).size() ==
        1);
  }
}

TEST_CASE("DCD: each convention of the cell, either byte order, and fixed atoms", "[io]") {
  const auto [version, stored] =
      GENERATE(table<int, std::vector<double>>({{24, {10, 0.6, 10, 0, 0, 7}},
                                                {24, {10, 53.130102, 10, 90, 90, 7}},
                                                {36, {9.486833, 3.162278, 9.486833, 0, 0, 7}}}));
  DcdBytes dcd(GENERATE(false, true), version, 1);
  dcd.record<int32_t>({2});
  dcd.record(stored);
  for (int axis = 0; axis < 3; ++axis) dcd.record<float>({1, 2});
  dcd.record(stored);
  for (int axis = 0; axis < 3; ++axis) dcd.record<float>({5});

  const auto frames = read_frames(Scratch().write("a.dcd", dcd.bytes));
  REQUIRE(frames.size() == 2);
  CHECK(frames[1].step == 150);
  CHECK(frames[1].positions.host()[0] == vec3(1));
  CHECK(frames[1].positions.host()[1] == vec3(5));
  const std::array cell{10.0, 10.0, 7.0, 90.0, 90.0, 53.130102};
  for (size_t i = 0; i < 6; ++i) {
    CHECK_THAT(frames[1].cell->lengths_and_angles()[i], WithinAbs(cell[i], 1e-4));
  }
}

TEST_CASE("A damaged binary file is read, or refused by name", "[io]") {
  const std::string name = GENERATE("a.dcd", "a.xtc", "a.trr", "a.nc");
  const Scratch scratch;
  write_trajectory(scratch, name, 20);
  const std::string content = scratch.read(name);
  for (const vec3& roll : random_points(500, 1, 13)) {
    std::string damaged = content;
    damaged[(roll.x + 0.5) * (damaged.size() - 1) / 2] = static_cast<char>(roll.y * 255);
    try {
      const size_t frames = read_frames(scratch.write(name, damaged)).size();
      CHECK(frames <= 2 * frame_count);
    } catch (const Error& error) {
      CHECK_THAT(error.what(), ContainsSubstring(name));
    }
  }
}

}  // namespace corpuscle::test
