#include "io/volume/map_files.hpp"

#include <catch2/generators/catch_generators.hpp>

#include <algorithm>
#include <array>
#include <bit>

#include "io/formats.hpp"
#include "support/binary_samples.hpp"
#include "support/maps.hpp"

namespace corpuscle::test {
namespace {

Grid read_map(const std::string& path) {
  return io::choose_format(path, "auto").read_map(io::InputFile(path, Progress()), ignore_warning);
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
  io::OutputFile file(path);
  io::write_map(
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

TEST_CASE("Values are read in Fortran's forms, and as binary DX", "[io]") {
  const Scratch scratch;
  const Grid cube = read_map(scratch.write("a.cube",
                                           "a\nb\n1 0 0 0\n1 1 0 0\n1 0 1 0\n6 0 0 1\n8 0 0 0 0\n"
                                           "-0.5E+000-0.25E+001 0.5-101-0.5D+01 1.5-100.25\n"));
  CHECK(std::ranges::equal(cube.values.host(),
                           std::array{-0.5F, -2.5F, 0.0F, -5.0F, 1.5F, -100.25F}));

  const bool is_double = GENERATE(false, true);
  const bool is_big = GENERATE(false, true);
  Bytes dx{is_big, text("object 1 class gridpositions counts 1 1 2\norigin 0 0 0\ndelta 1 0 "
                        "0\ndelta 0 1 0\ndelta 0 0 1\n"
                        "object 3 class array type double rank 0 items 2 {}binary data follows\n",
                        is_big ? "msb " : "")};
  is_double ? dx.put(1.5, -2.0) : dx.put(1.5F, -2.0F);
  CHECK(std::ranges::equal(
      read_map(scratch.write("a.dxbin", dx.all + "\nattribute \"dep\" string \"positions\"\n"))
          .values.host(),
      std::array{1.5F, -2.0F}));
  CHECK_THROWS_WITH(read_map(scratch.write("a.dx", dx.all.substr(0, dx.all.size() - 1))),
                    ContainsSubstring("truncated"));
}

TEST_CASE("An MRC map's bytes, voxels and symmetry are as its header says", "[io]") {
  // Of a cell of 4 x 2 x 1 voxels, those with y = 0. Each is its x and 200.
  const auto row = [](int space_group, float side, int stamp) {
    Bytes out;
    out.put(4, 1, 1, 0, 0, 0, 0, 4, 2, 1, 4 * side, 2 * side, side, 90.0F, 90.0F, 90.0F, 1, 2, 3, 0,
            0, 0, space_group);
    out.all.resize(152);
    out.put(stamp, 0);
    out.all.resize(1024);
    return read_map(Scratch().write("a.mrc", out.all + "\xC8\xC9\xCA\xCB"));
  };
  CHECK(row(1, 2, 0).values.host()[0] == -56);
  const int imod = 1146047817;
  CHECK(row(1, 0, imod).lattice == Lattice{{4, 1, 1}});
  // P 1 21 1 takes x, y, z to -x, y + 1/2, -z.
  CHECK(std::ranges::equal(row(4, 2, imod).values.host(),
                           std::array{200, 201, 202, 203, 200, 203, 202, 201}));
  CHECK(row(3, 2, imod).lattice.counts == ivec3(4, 1, 1));  // P 1 2 1 never reaches the other row
}

}  // namespace corpuscle::test
