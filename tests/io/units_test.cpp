#include "io/units.hpp"

#include <catch2/generators/catch_generators.hpp>
#include <highfive/H5File.hpp>

#include "pipeline/sources/file_source.hpp"
#include "pipeline/sources/joined_files.hpp"
#include "support/binary_samples.hpp"
#include "support/fixtures.hpp"

namespace corpuscle::test {
namespace {

Frame read_joined(const std::vector<std::string>& paths, size_t index = 0) {
  Settings settings(pipeline::file_source_kind().parameters);
  settings.set("files", paths);
  return pipeline::JoinedFiles(settings, ignore_warning, Progress()).read(index);
}

std::string data_file(std::string_view units) {
  return text(
      "LAMMPS data file, units = {}\n\n1 atoms\n1 atom types\n0 4 xlo xhi\n0 4 ylo yhi\n0 4 zlo "
      "zhi\n\n"
      "Atoms # atomic\n\n1 1 2 0 0\n\nVelocities\n\n1 3 0 0\n",
      units);
}

/// One atom at x = 2, at step 100 of 0.5 each.
template <class Marker>
std::string dcd_file(std::string_view title, bool is_big) {
  Bytes out{.is_big = is_big};
  out.record<Marker>('C', 'O', 'R', 'D', 1, 100, 10, 0, 0, 0, 0, 0, 0, 0.5F, 0, 0, 0, 0, 0, 0, 0, 0,
                     0, 24);
  out.put(Marker{84}, 1);
  out.padded(title, 80);
  out.put(Marker{84});
  out.record<Marker>(1);
  for (const float value : {2.0F, 0.0F, 0.0F}) out.record<Marker>(value);
  return out.all;
}

}  // namespace

TEST_CASE("Units are read in H5MD's grammar and in that of NetCDF", "[io]") {
  using enum io::Measurand;
  const auto [unit, measurand, factor] = GENERATE(
      table<std::string, io::Measurand, double>({{"", length, 1},
                                                 {"Angstrom", length, 1},
                                                 {"Å", length, 1},
                                                 {"NM", length, 10},
                                                 {"10-10 m", length, 1},
                                                 {"1e-9 m", length, 10},
                                                 {"µm", length, 1e4},
                                                 {"Mm", length, 1e16},
                                                 {"bohr", length, 0.529177},
                                                 {"lj", length, 1},
                                                 {"10-15 s", time, 1e-3},
                                                 {"ms", time, 1e9},
                                                 {"femtoseconds", time, 1e-3},
                                                 {"60 s", time, 6e13},
                                                 {"nm+1 ps-1", velocity, 10},
                                                 {"km s-1", velocity, 10},
                                                 {"angstrom/femtosecond", velocity, 1000},
                                                 {"kJ mol-1 nm-1", force, 0.1},
                                                 {"kilocalorie/mole/angstrom", force, 4.184},
                                                 {"(Kcal/mol)/Angstrom", force, 4.184},
                                                 {"kJ/(mol*nm)", force, 0.1},
                                                 {"eV/A", force, 96.48533},
                                                 {"amu*angstrom/picosecond^2", force, 0.01},
                                                 {"pN", force, 0.0602214},
                                                 {"g mol-1", mass, 1},
                                                 {"C", charge, 6.241509e18}}));
  INFO(unit);
  CHECK_THAT(io::conversion_factor(unit, measurand).value_or(0), WithinRel(factor, 1e-6));
}

TEST_CASE("A unit of something else, or of nothing known, has no factor", "[io]") {
  for (const char* unit : {"ps", "nm2", "furlong", "0 m", "m) s", "10+999 m"})
    CHECK_FALSE(io::conversion_factor(unit, io::Measurand::length));
}

TEST_CASE("LAMMPS's unit style holds for its data file, its dump and its DCD", "[io]") {
  const auto [style, length, time, velocity, force] =
      GENERATE(table<std::string, double, double, double, double>(
          {{"lj", 1, 1, 1, 1},
           {"real", 1, 1e-3, 1e3, 4.184},
           {"metal", 1, 1, 1, 96.48533},
           {"si", 1e10, 1e12, 0.01, 6.02214e10},
           {"cgs", 1e8, 1e12, 1e-4, 6.02214e5},
           {"electron", 0.529177, 1e-3, 512.396, 4961.475},
           {"micro", 1e4, 1e6, 0.01, 60.2214},
           {"nano", 10, 1e3, 0.01, 0.0602214}}));
  INFO(style);
  const Scratch scratch;
  const std::string data = scratch.write("a.data", data_file(style));
  const std::string rows =
      "ITEM: TIME\n50\nITEM: TIMESTEP\n100\nITEM: NUMBER OF ATOMS\n1\nITEM: BOX BOUNDS pp pp pp\n0 "
      "4\n0 4\n0 4\n"
      "ITEM: ATOMS id type x y z vx vy vz fx fy fz\n1 1 2 0 0 3 0 0 7 0 0\n";
  const Frame structure = read_joined({data});
  const Frame stated =
      read_joined({scratch.write("a.dump", text("ITEM: UNITS\n{}\n{}", style, rows))});
  const Frame following = read_joined({data, scratch.write("b.dump", rows)});
  const Frame binary =
      read_joined({data, scratch.write("a.dcd", dcd_file<uint32_t>("Written by LAMMPS", false))});
  for (const Frame* frame : {&structure, &stated, &following, &binary}) {
    CHECK_THAT(frame->origin.x + frame->positions.host()[0].x, WithinRel(2 * length, 1e-5));
    if (frame != &structure) CHECK_THAT(frame->time.value_or(0), WithinRel(50 * time, 1e-5));
    if (frame == &binary) continue;
    CHECK_THAT(frame->cell->edges[1].y, WithinRel(4 * length, 1e-5));
    CHECK_THAT(frame->column("velo")->values.host()[0], WithinRel(3 * velocity, 1e-5));
    if (frame != &structure)
      CHECK_THAT(frame->column("forces")->values.host()[0], WithinRel(7 * force, 1e-5));
  }
}

TEST_CASE("A DCD may have markers of 64 bits, and LAMMPS's has no time without units", "[io]") {
  const Frame wide = read_text("a.dcd", dcd_file<uint64_t>("CHARMM", GENERATE(false, true)));
  CHECK(wide.positions.host()[0] == vec3(2, 0, 0));
  CHECK_THAT(wide.time.value(), WithinRel(50 * 0.04888821, 1e-6));
  CHECK_FALSE(read_text("a.dcd", dcd_file<uint32_t>("Written by LAMMPS", false)).time);
}

TEST_CASE("A NetCDF file's attributes give its units", "[io]") {
  Bytes out{.is_big = true};
  const auto name = [&](std::string_view word) {
    out.put(static_cast<int>(word.size()));
    out.padded(word, (word.size() + 3) / 4 * 4);
  };
  out.all = "CDF\x01";
  out.put(0, 10, 1);
  name("spatial");
  out.put(3, 0, 0, 11, 3);
  for (const auto& [variable, unit] : {std::pair("coordinates", "nanometer"),
                                       {"velocities", "angstrom/femtosecond"},
                                       {"forces", ""}}) {
    name(variable);
    out.put(1, 0, 12, 1);
    name("units");
    out.put(2);
    name(unit);
    out.put(5, 12, 400);
  }
  out.all.resize(400);
  out.put(2.0F, 0.0F, 0.0F);
  const Frame frame = read_text("a.nc", out.all);
  CHECK(frame.positions.host()[0].x == 20);
  CHECK(frame.column("velo")->values.host()[0] == 2000);
  CHECK_THAT(frame.column("forces")->values.host()[0], WithinRel(2 * 4.184, 1e-6));
  CHECK(frame.column("charge") == nullptr);
}

TEST_CASE("H5MD's series go with the positions of their own steps", "[io]") {
  enum class Species : int { solvent = 3, ion = 8 };
  const Scratch scratch;
  {
    using Series = std::vector<std::vector<std::array<double, 3>>>;
    HighFive::File file(scratch.path("a.h5md"), HighFive::File::Truncate);
    file.createDataSet("particles/all/position/value", Series(3, {{1, 0, 0}}));
    file.createDataSet("particles/all/position/step", std::vector{0, 10, 20});
    file.createDataSet("particles/all/force/value", Series{{{5, 0, 0}}, {{7, 0, 0}}})
        .createAttribute("unit", std::string("kJ mol-1 nm-1"));
    file.createDataSet("particles/all/force/step", std::vector{0, 20});
    const HighFive::EnumType<Species> type{{"solvent", Species::solvent}, {"ion", Species::ion}};
    const Species species = Species::ion;
    file.createDataSet("particles/all/species", HighFive::DataSpace(1), type)
        .write_raw(&species, type);
  }
  const std::vector<Frame> frames = read_frames(scratch.path("a.h5md"));
  CHECK_FALSE(frames[1].columns.contains("forces"));
  CHECK(frames[2].column("forces")->values.host()[0] == 0.7F);
  CHECK((frames[0].topology->labels("type")[0] == "ion" &&
         frames[0].column("type")->values.host()[0] == 8));
}

}  // namespace corpuscle::test
