#include <archive.h>
#include <archive_entry.h>
#include <catch2/generators/catch_generators.hpp>

#include <algorithm>

#include "base/strings.hpp"
#include "support/fixtures.hpp"

namespace corpuscle::test {
namespace {

constexpr std::string_view water_gro =
    "Water t=   2.50000 step= 1250\n"
    "    3\n"
    "99999SOL     OW    1   0.126   1.624   1.679  0.1227 -0.0580  0.0434\n"
    "99999SOL    HW1    2   0.190   1.661   1.747  0.8085  0.3191 -0.7791\n"
    "    0NA      NA    3  -1.177   1.568   1.613 -0.9045 -2.6469  1.3180\n"
    "   2.0 3.0 4.0 0 0 1.0 0 0 0\n";

constexpr std::string_view small_psf =
    "PSF EXT\n\n       1 !NTITLE\n REMARKS 9 !NATOM is no heading\n\n       3 !NATOM\n"
    "       1 PROA 1    ALA  CA   CT1    0.070000       12.0110           0\n"
    "       2 PROA 1A   ALA  HA   HB1    0.900000E-01   1.00800           0\n"
    "       3      7    CAL  CAL  CAL    2.000000       40.0800           0\n"
    "\n       1 !NBOND: bonds\n       2       1\n\n       0 !NTHETA\n";

constexpr std::string_view small_xyz =
    "2\nLattice=\"4 0 0 0 5 0 0 0 6\" Properties=species:S:1:pos:R:3:radius:R:1:fixed:L:1 pbc=\"T "
    "T F\" Time=1.5\n"
    "Si 0.5 1.5 2.5 1.25 T\nO 1 2 3 0.75 F\n";

/// What a reader made of a frame, as text that two frames can be compared by.
std::string summary(const Frame& frame) {
  std::string words = frame.cell ? text("{} ", frame.cell->edges[1].y) : "";
  for (size_t i = 0; i < frame.count(); ++i) {
    words += text("{} {} {} ", frame.topology->labels("name")[i],
                  frame.topology->labels("element")[i], frame.topology->resid[i]);
    if (frame.has_positions()) {
      words += text("{} {} ", frame.positions.host()[i].x, frame.positions.host()[i].z);
    }
  }
  return words + std::to_string(frame.topology->bonds().size());
}

std::string replaced(std::string_view content, std::string_view from, std::string_view to) {
  std::string result(content);
  for (size_t at = result.find(from); at != std::string::npos;
       at = result.find(from, at + to.size())) {
    result.replace(at, from.size(), to);
  }
  return result;
}

void write_compressed(const std::string& path, std::string_view content) {
  archive* writer = archive_write_new();
  archive_write_add_filter(writer, path.ends_with(".gz")    ? ARCHIVE_FILTER_GZIP
                                   : path.ends_with(".bz2") ? ARCHIVE_FILTER_BZIP2
                                   : path.ends_with(".xz")  ? ARCHIVE_FILTER_XZ
                                                            : ARCHIVE_FILTER_ZSTD);
  archive_write_set_format_raw(writer);
  archive_write_open_filename(writer, path.c_str());
  archive_entry* entry = archive_entry_new();
  archive_entry_set_filetype(entry, AE_IFREG);
  archive_write_header(writer, entry);
  archive_write_data(writer, content.data(), content.size());
  archive_entry_free(entry);
  archive_write_free(writer);
}

std::tuple<std::string, std::string_view> each_sample() {
  return GENERATE(table<std::string, std::string_view>({{"a.pdb", peptide_pdb},
                                                        {"a.gro", water_gro},
                                                        {"a.psf", small_psf},
                                                        {"a.extxyz", small_xyz}}));
}

}  // namespace

TEST_CASE("PDB: atoms, cell and columns", "[io]") {
  const Frame frame = read_text("a.pdb", peptide_pdb);
  REQUIRE(frame.count() == 11);
  CHECK(frame.positions.host()[4] == vec3(1.988F, -0.773F, -1.199F));
  CHECK(frame.topology->labels("resname")[10] == "TIP3");
  CHECK(frame.topology->labels("chain")[10] == "W");
  CHECK(frame.column("beta")->values.host()[3] == 40);
  CHECK_THAT(frame.cell->lengths_and_angles()[5], WithinAbs(120, 1e-9));
  CHECK(frame.cell->any_periodic());
  CHECK_FALSE(read_text("a.pdb", replaced(peptide_pdb, "P 1 ", "P 61")).cell->any_periodic());
}

TEST_CASE("PDB: models are frames, and CONECT after them adds bonds", "[io]") {
  const auto model = [](double x) {
    return text(
        "MODEL\nHETATM    1 ZN    ZN A   1    {:8.3f}   0.000   0.000\nATOM      2  SG  CYS A   2  "
        "     5.000   0.000   0.000\nENDMDL\n",
        x);
  };
  const Scratch scratch;
  const auto frames = read_frames(scratch.write(
      "a.pdb", model(1) + model(2) + model(3) + "CONECT    1    2\nCONECT    2    1   77\nEND\n"));
  REQUIRE(frames.size() == 3);
  CHECK(frames[2].positions.host()[0].x == 3);
  CHECK(frames[2].topology == frames[0].topology);
  CHECK(frames[0].topology->bonds() == std::vector<Bond>{{0, 1}});
}

TEST_CASE("PDB: each model gets its own cell, whether that comes before or after it", "[io]") {
  const auto cell = [](double a) {
    return text("CRYST1{:9.3f}   10.000   10.000  90.00  90.00  90.00\n", a);
  };
  const std::string model =
      "MODEL\nATOM      1  CA  GLY A   1       5.000   0.000   0.000\nENDMDL\n";
  const auto frames =
      read_frames(Scratch().write("a.pdb", GENERATE_COPY(cell(7) + model + cell(8) + model,
                                                         model + cell(7) + model + cell(8))));
  REQUIRE(frames.size() == 2);
  CHECK(frames[0].cell->edges[0].x == 7);
  CHECK(frames[1].cell->edges[0].x == 8);
}

TEST_CASE("PDB: residue numbers run on past 9999", "[io]") {
  const auto numbers = [](std::initializer_list<const char*> fields) {
    std::string content;
    for (const char* field : fields) {
      content += text("ATOM  *****  O   HOH  {:5}      0.000   0.000   0.000\n", field);
    }
    return read_text("a.pdb", content).topology->resid;
  };
  const std::vector<int32_t> wanted{9999, 10000, 10000, 10001};
  CHECK(numbers({"9999", "A000", "A000", "A001"}) == wanted);
  CHECK(numbers({"9999", "2710", "2710", "2711"}) == wanted);
  CHECK(numbers({"9999", "10000", "10000", "10001"}) == wanted);
  CHECK(numbers({"9999", "   0", "   0", "   1"}) == std::vector<int32_t>{9999, 0, 0, 1});
}

TEST_CASE("GRO: nanometres become ångströms, at any precision", "[io]") {
  const Frame frame = read_text("a.gro", water_gro);
  CHECK(glm::distance(frame.positions.host()[2], vec3(-11.77, 15.68, 16.13)) < 1e-5);
  CHECK_THAT(frame.column("velo")->values.host()[0], WithinAbs(1.227, 1e-6));
  CHECK(frame.cell->edges[1] == dvec3(10, 30, 0));
  CHECK(frame.time == 2.5);
  CHECK(frame.step == 1250);
  CHECK(frame.topology->labels("element")[2] == "Na");
  const Frame precise =
      read_text("a.gro", "2024\n1\n    1SOL     OW    1   0.12345-100.00001   1.00000\n0 0 0\n");
  CHECK(glm::distance(precise.positions.host()[0], vec3(1.2345, -1000.0001, 10)) < 1e-4);
  CHECK_FALSE(precise.cell);
  const Frame huge = read_text("a.gro", replaced(water_gro, "   2.0 3.0 4.0 0 0 1.0 0 0 0",
                                                 "1000.000002000.00000  30.00000"));
  CHECK(huge.cell->edges[1] == dvec3(0, 20000, 0));
}

TEST_CASE("GRO: a large one keeps its order, and its first fault is named by its line", "[io]") {
  constexpr int count = 40'000;
  const std::string end = GENERATE("\n", "\r\n", "\n\n");
  std::string atoms;
  for (int i = 0; i < count; ++i)
    atoms += text("{:5}{:<5}{:>5}{:5}{:8.3f}   1.000   2.000{}", i, text("R{}", i / 9000), "AR", i,
                  0.01 * i, end);
  const std::string whole = text("large{0}{1}{0}{2}500 3 3{0}", end, count, atoms);
  const Frame frame = read_text("a.gro", whole);
  REQUIRE(frame.count() == count);
  for (int i = 0; i < count; ++i) {
    REQUIRE(frame.topology->resid[i] == i);
    REQUIRE(frame.topology->labels("resname")[i] == text("R{}", i / 9000));
    REQUIRE(std::abs(frame.positions.host()[i].x - 0.1 * i) < 1e-3);
  }
  const std::string damaged =
      replaced(replaced(whole, " 350.000", " 35x.000"), " 170.000", " 17x.000");
  CHECK_THROWS_WITH(
      read_text("a.gro", damaged),
      ContainsSubstring(text("line {}:", 17'002 * std::ranges::count(end, '\n') + 1)));
}

TEST_CASE("PSF: atoms, insertion codes and its own bonds", "[io]") {
  const Frame frame = read_text("a.psf", small_psf);
  const Topology& topology = *frame.topology;
  CHECK(topology.residue_count() == 3);
  CHECK(topology.labels("type")[1] == "HB1");
  CHECK(topology.labels("insertion")[1] == "A");
  CHECK(topology.labels("element")[2] == "Ca");
  CHECK(frame.column("charge")->values.host()[1] == 0.09F);
  CHECK(topology.bonds() == std::vector<Bond>{{0, 1}});
}

TEST_CASE("prmtop: the demo's protein has ff99's values", "[io]") {
  const Frame frame = read_frames("builtin:demo/lysozyme.prmtop.gz")[0];
  REQUIRE(frame.count() == 2603);
  CHECK(frame.topology->residue_count() == 162);
  CHECK(frame.topology->fragments().back() == 0);
  CHECK(frame.topology->labels("type")[0] == "N3");
  CHECK_THAT(frame.column("rmin_half")->values.host()[0], WithinAbs(1.824, 1e-4));
  CHECK_THAT(frame.column("epsilon")->values.host()[0], WithinAbs(0.17, 1e-5));
  double charge = 0;
  for (const float each : frame.column("charge")->values.host()) charge += each;
  CHECK_THAT(charge, WithinAbs(8, 1e-3));
}

TEST_CASE("Extended XYZ: keys, columns, changing counts and far positions", "[io]") {
  const Scratch scratch;
  const auto frames = read_frames(scratch.write(
      "a.xyz", std::string(small_xyz) + std::string(small_xyz) + "1\n\n8 1000000.001 0 0 extra\n"));
  REQUIRE(frames.size() == 3);
  CHECK(frames[0].time == 1.5);
  CHECK(frames[0].cell->periodic == glm::bvec3(true, true, false));
  CHECK(frames[0].column("radius")->values.host()[1] == 0.75F);
  CHECK(frames[0].column("fixed")->values.host()[0] == 1);
  CHECK(frames[1].topology == frames[0].topology);
  CHECK(frames[2].topology->labels("element")[0] == "O");
  CHECK_THAT(frames[2].origin.x + frames[2].positions.host()[0].x, WithinAbs(1000000.001, 1e-8));
}

TEST_CASE("Extended XYZ: a column of elements beside the species shifts none", "[io]") {
  const Frame frame = read_text("a.xyz",
                                "3\nProperties=species:S:1:pos:R:3:element:S:1\n"
                                "C 0 0 0 C\nO 5 0 0 O\nN 9 0 0 N\n");
  CHECK(frame.topology->atomic_number == std::vector<uint8_t>{6, 8, 7});
}

TEST_CASE("Text files read the same however they were saved", "[io]") {
  const auto [name, content] = each_sample();
  const std::string wanted = summary(read_text(name, content));
  CHECK(summary(read_text(name, replaced(content, "\n", "\r\n"))) == wanted);
  CHECK(summary(read_text(name, replaced(content, "\n", "\r"))) == wanted);
  CHECK(summary(read_text(name, replaced(content, "\n", "  \n\n"))) == wanted);
  CHECK(summary(read_text(name, "\xEF\xBB\xBF" + std::string(content))) == wanted);
  CHECK(summary(read_text(name, content.substr(0, content.size() - 1))) == wanted);
  CHECK(summary(read_text("é " + upper_case(name), content)) == wanted);
  const Scratch scratch;
  for (const char* ending : {".gz", ".bz2", ".xz", ".zst"}) {
    write_compressed(scratch.path(name + ending), content);
    CHECK(summary(read_frames(scratch.path(name + ending))[0]) == wanted);
  }
}

TEST_CASE("Bad text files are refused with their place and cause", "[io]") {
  const std::tuple<const char*, std::string, const char*> cases[] = {
      {"a.pdb", "", "a.pdb: the file is empty"},
      {"a.pdb", "hello\n", "no ATOM"},
      {"a.pdb", replaced(peptide_pdb, "ATOM      3", "\"ATOM      3"),
       "line 4: there are characters"},
      {"a.pdb", replaced(peptide_pdb, "   1.458", "     nan"), "line 3: x"},
      {"a.pdb", replaced(peptide_pdb, "1.458", "1,458"), "with a point"},
      {"a.pdb", "ATOM 1 N ALA A 1 0.0 0.0 0.0\n", "fixed columns"},
      {"a.pdb",
       std::string("\xff\xfe"
                   "A\0T\0",
                   6),
       "UTF-16"},
      {"a.pdb.gz", "\x1f\x8b\x08\x01 not really", "unpacked"},
      {"a.gro", replaced(water_gro, "    3\n", "2000000000\n"), "promises 2000000000"},
      {"a.gro", replaced(water_gro, "    3\n", "    2\n"), "number of atoms"},
      {"a.psf", replaced(small_psf, "3 !NATOM", "4 !NATOM"), "end after 3"},
      {"a.psf", replaced(small_psf, "3 !NATOM", "2 !NATOM"), "more atoms"},
      {"a.psf", replaced(small_psf, "2       1\n", "2       9\n"), "atom 9"},
      {"a.top", "[ moleculetype ]\n", "GROMACS"},
      {"a.xyz", replaced(small_xyz, "2.5", "inf"), "line 3: z"},
      {"a.xyz", replaced(small_xyz, "2.5", "1e60"), "not finite"},
      {"a.xyz", replaced(small_xyz, "0.75", "-1"), "radius"},
      {"a.xyz", replaced(small_xyz, "O 1 2 3 0.75 F", "O,1,2,3,0.75,F"), "spaces or tabs"},
      {"a.xyz", "1" + std::string(small_xyz.substr(1)), "line 4"},
      {"a.xyz", std::string(2 << 20, 'x'), "longer than"},
      {"a.mol9", "x", "--format"},
  };
  for (const auto& [name, content, cause] : cases) {
    CHECK_THROWS_WITH(read_text(name, content), ContainsSubstring(cause));
  }
  CHECK_THROWS_WITH(read_frames("/no/such.pdb"),
                    ContainsSubstring("/no/such.pdb: cannot be opened"));
}

TEST_CASE("A damaged text file is read, or refused by name", "[io]") {
  const auto [name, content] = each_sample();
  const Scratch scratch;
  const std::vector<vec3> dice = random_points(300, 1, 12);
  for (const vec3& roll : dice) {
    std::string damaged = std::string(content) + std::string(content);
    constexpr std::string_view characters = "0123456789 \n-.e:=\"!";
    damaged[(roll.x + 0.5) * (damaged.size() - 1)] =
        characters[(roll.y + 0.5) * (characters.size() - 1)];
    if (roll.z > 0.3) damaged.resize(1 + (roll.z - 0.3) * 5 * (damaged.size() - 1));
    try {
      for (const Frame& frame : read_frames(scratch.write(name, damaged))) {
        CHECK_FALSE(summary(frame).empty());
      }
    } catch (const Error& error) {
      CHECK_THAT(error.what(), ContainsSubstring(name));
    }
  }
}

}  // namespace corpuscle::test
