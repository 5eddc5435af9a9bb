#include "io/map_files.hpp"

#include <catch2/generators/catch_generators.hpp>

#include <algorithm>
#include <array>
#include <bit>

#include "io/formats.hpp"
#include "support/maps.hpp"

namespace corpuscle::test {
namespace {

Grid read_map(const std::string& path) {
  return choose_format(path, "auto").read_map(InputFile(path, Progress()));
}

double slope(dvec3 p) {
  return p.x + 10 * p.y + 100 * p.z;
}

/// A map of slope() tells where each of its values belongs.
void expect_slope(const Grid& map, ivec3 counts) {
  CHECK(map.lattice.counts == counts);
  CHECK(map.lattice.voxel_volume() > 0);
  CHECK(map_error(map.values.host(), tabulated(map.lattice, slope).values.host(), 1e9).largest <
        0.005);
}

constexpr std::string_view dx_header =
    "object 1 class gridpositions counts 2 1 2\norigin 1 0 0\ndelta -1 0 0\ndelta 0 1 0\ndelta 0 0 "
    "2\n"
    "object 3 class array type float rank 0 items 4 data follows\n";

}  // namespace

TEST_CASE("A skewed map comes back from each format") {
  const Scratch scratch;
  const std::string path = scratch.path(GENERATE("a.dx", "a.MRC", "a.cube"));
  OutputFile file(path);
  write_map(
      file,
      tabulated({{3, 4, 7}, {-1.5, 2, 0.25}, {0.5, 0, 0, 0.1, 0.7, 0, -0.2, 0.3, 0.4}}, slope),
      "Title");
  file.commit();
  expect_slope(read_map(path), {3, 4, 7});
}

TEST_CASE("DX and cube files have z fastest, and cubes are in bohrs unless counts are negative") {
  const Scratch scratch;
  expect_slope(read_map(scratch.write(
                   "a.dx", text("# note\r\n\r\n{}1 201\n# note\n0\t200\nobject \"x\" class field\n",
                                dx_header))),
               {2, 1, 2});
  expect_slope(
      read_map(scratch.write(
          "a.cube", "\n\n0 0 0 0\n2 1.8897261 0 0\n1 0 1 0\n2 0 0 1.8897261\n0 100\n1 101\n")),
      {2, 1, 2});
  expect_slope(
      read_map(scratch.write(
          "a.cub",
          "a\nb\n-1 0 0 1\n-2 1 0 0\n1 0 1 0\n2 0 0 1\n6 0 0 0 0\n1 7\n100 200 101 201\n")),
      {2, 1, 2});
}

TEST_CASE("A CCP4 map may be big-endian, of integers, with other axes and a start") {
  std::array<int32_t, 257> words{3, 2, 1, 1, 1, -1, 2, 10, 10, 5};
  for (int i = 0; i < 6; ++i) words[10 + i] = std::bit_cast<int32_t>(i < 3 ? 10.0F : 90.0F);
  std::ranges::copy(std::array{3, 1, 2}, &words[16]);  // columns along z, rows along x
  words[23] = 4;
  std::string bytes;
  const auto put = [&](int value, int width) {
    while (width-- > 0) bytes += static_cast<char>(value >> (8 * width));
  };
  for (const int32_t word : words) put(word, 4);
  for (int i = 0; i < 6; ++i) put(static_cast<int>(slope(ivec3(i / 3 - 1, 2, 2 * (i % 3 + 1)))), 2);
  const Scratch scratch;
  expect_slope(read_map(scratch.write("a.ccp4", bytes)), {2, 1, 3});
  CHECK_THROWS_WITH(read_map(scratch.write("a.mrc", bytes.substr(0, bytes.size() - 1))),
                    ContainsSubstring("ends before"));
}

TEST_CASE("Faulty maps are refused with their cause") {
  const Scratch scratch;
  const auto refuses = [&](const char* name, const std::string& content, const char* cause) {
    CHECK_THROWS_WITH(read_map(scratch.write(name, content)),
                      ContainsSubstring(name) && ContainsSubstring(cause));
  };
  const std::string header(dx_header);
  refuses("a.dx", header + "1.0 2.0 3.0\n", "after 3 of the 4");
  refuses("a.dx", header + "1 2 3 4\n5\n", "more values");
  refuses("a.dx", header + "1 2 nan 4\n", "not a finite number");
  refuses("a.dx", header + "1 2 1e99 4\n", "not a finite number");
  refuses("a.dx", header.substr(header.find("origin")), "gridpositions");
  refuses("a.dx", "hello\n", "data follows");
  refuses("a.cube", "\n\n0 0 0 0\n9999 1 0 0\n1 0 1 0\n2 0 0 1\n", "2,048 a side");
  refuses("a.cube", "\n\n0 0 0 0\n1 1 0 0\n1 1 0 0\n1 0 0 1\n5\n", "no size");
  refuses("a.mrc", std::string(2000, 'x'), "no MRC map");
}

}  // namespace corpuscle::test
