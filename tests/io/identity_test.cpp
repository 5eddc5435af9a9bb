// What files say about which atom is which.
#include <catch2/generators/catch_generators.hpp>

#include <algorithm>

#include "io/molecular/structures/pdb_atoms.hpp"
#include "molecule/attributes.hpp"
#include "molecule/selection.hpp"
#include "support/binary_samples.hpp"
#include "support/commands.hpp"
#include "support/samples.hpp"

namespace corpuscle::test {
namespace {

using Indices = std::vector<uint32_t>;

/// Each line is columns 13 to 27, or a whole record that is no atom. Atoms stand 10 Å apart.
Frame pdb_of(const std::vector<std::string>& lines) {
  std::string content;
  int serial = 9998;
  for (const std::string& line : lines) {
    const bool is_atom = !line.starts_with("TER") && !line.starts_with("CONECT");
    serial += is_atom ? 1 : 0;
    content += is_atom ? text("HETATM{:5} {:15}   {:8.3f}   0.000   0.000\n", serial, line,
                              10.0 * (serial - 9999))
                       : line + "\n";
  }
  return read_text("a.pdb", content);
}

std::string labels_of(const Frame& frame, std::string_view column) {
  std::string all;
  for (size_t i = 0; i < frame.count(); ++i)
    (all += i > 0 ? " " : "") += frame.topology->labels(column)[i];
  return all;
}

Indices select(const Frame& frame, std::string_view expression) {
  return molecule::Selection(expression, frame).evaluate(frame);
}

}  // namespace

TEST_CASE("Residue numbers past 9999 are read in hybrid-36 and in hexadecimal", "[io]") {
  using Numbers = std::vector<int32_t>;
  const auto [words, numbers] = GENERATE(table<Words, Numbers>(
      {{{"9999", "A000", "A00Z", "BXYZ", "a000", "   5"}, {9999, 10000, 10035, 100683, 1223056, 5}},
       {{"A00E", "A00F", "A00G"}, {10014, 10015, 10016}},
       {{"A00E", "A00F", "A010", "A011"}, {10014, 10015, 10016, 10017}},
       {{"9999", "2710", "2711"}, {9999, 10000, 10001}}}));
  Words lines;
  for (const std::string& word : words) lines.push_back(" O   HOH W" + word);
  CHECK(pdb_of(lines).topology->resid == numbers);
  for (const int64_t number : {100'000, 43'770'015, 43'770'016, 87'440'031})
    CHECK(io::decode_hybrid36(io::encode_hybrid36(number, 5).value()) == number);
  CHECK_FALSE(io::encode_hybrid36(87'440'032, 5));
}

TEST_CASE("A chain of two letters is told from a residue's name of four", "[io]") {
  const Frame frame = pdb_of({" CA  PROAB   1", " CA  HISAB   2", " CA  GLYAB   3",
                              " CA  ALAAB   4", " C1  NAGCD   5", " OH2 TIP3W   1"});
  CHECK(labels_of(frame, "chain") == "AB AB AB AB CD W");
  CHECK(labels_of(frame, "resname") == "PRO HIS GLY ALA NAG TIP3");
  CHECK(labels_of(pdb_of({" CA  ALA A   1", " CA  LYSPA   2", " C1  GLYCA   3"}), "resname") ==
        "ALA LYSP GLYC");
}

TEST_CASE("Residues that share a number are told apart", "[io]") {
  CHECK(pdb_of({" C1  MOL     1", " O1  MOL     1", "TER", " C1  MOL     1", " O1  MOL     1"})
            .topology->residue == Indices{0, 0, 1, 1});
  CHECK(pdb_of({" O   HOH     1", " H   HOH     1", " H   HOH     1", " O   HOH     1",
                " O  AHOH     2", " O  BHOH     2", "NA    NA     3", "NA    NA     3"})
            .topology->residue == Indices{0, 0, 0, 1, 2, 2, 3, 4});
}

TEST_CASE("CONECT records are read in columns or between spaces", "[io]") {
  const Frame frame = pdb_of({" C1  POL A   1", " C1  POL A   2", " C1  POL A   3",
                              "CONECT 9999 10000", "CONECT1000010001"});
  CHECK(frame.topology->bonds() == std::vector<Bond>{{0, 1}, {1, 2}});
}

TEST_CASE("A name's alignment gives its element, and a dummy atom has none", "[io]") {
  CHECK(labels_of(pdb_of({" HG  SER A   1", "CO   NCO A   2", " N1  NCO A   2", "HG   MMC A   3",
                          " C   MMC A   3", " NA  F43 A   4", "NI   F43 A   4", "HG11 LIG A   5",
                          " C1  LIG A   5", "CA   XYZ A   6", "N    XYZ A   6"}),
                  "element") == "H Co N Hg C N Ni H C C N");
  const Frame frame = pdb_of(
      {" DU  LIG A   1", " D1  LIG A   1", " N   DUM A   2", " DA  ALA A   3", " DCA ALA A   3"});
  CHECK(labels_of(frame, "element") == "X H X H X");
  CHECK(labels_of(read_text("a.mol2",
                            "@<TRIPOS>MOLECULE\nm\n2 0\nSMALL\nNO_CHARGES\n@<TRIPOS>ATOM\n1 H1 0 0 "
                            "0 Du\n2 H2 5 0 0 H\n"),
                  "element") == "X H");
}

TEST_CASE("Numbers in XYZ are elements only where they cannot be types", "[io]") {
  CHECK(labels_of(read_text("a.xyz", "2\nwater\n8 0 0 0\n1 1 0 0\n"), "element") == "O H");
  CHECK(labels_of(read_text("a.xyz", "2\nProperties=Z:I:1:pos:R:3\n2 0 0 0\n1 1 0 0\n"),
                  "element") == "He H");
  for (const char* content :
       {"2\n\n2 0 0 0\n1 1 0 0\n", "2\nAtoms. Timestep: 5\n2 0 0 0\n8 1 0 0\n"}) {
    const Frame frame = read_text("a.xyz", content);
    CHECK(labels_of(frame, "element") == "X X");
    CHECK(select(frame, "type 2") == Indices{0});
  }
}

TEST_CASE("A type is selected by its name or its number in every format", "[io][selection]") {
  const std::string header =
      "title\n\n3 atoms\n2 atom types\n0 9 xlo xhi\n0 9 ylo yhi\n0 9 zlo zhi\n\n";
  const std::string atoms = "\nAtoms # atomic\n\n1 1 0 0 0\n2 2 3 0 0\n3 2 6 0 0\n";
  for (const Frame& frame :
       {read_text("a.gsd", trimer_gsd()),
        read_text("a.data", text("{}Atom Type Labels\n\n1 C\n2 B\n{}", header, atoms)),
        read_text("a.data", text("{}Masses\n\n1 1 # C\n2 1 # B\n{}", header, atoms))}) {
    const double number = molecule::find_numbers(frame, "type")[0];
    CHECK(select(frame, "type B") == Indices{1, 2});
    CHECK(select(frame, "type ne B") == Indices{0});
    CHECK(select(frame, text("type {}", number)) == Indices{0});
    CHECK(select(frame, text("type > {}", number)) == Indices{1, 2});
    CHECK(select(frame, text("type {} B", number)) == Indices{0, 1, 2});
  }
  CHECK_THROWS_WITH(select(read_text("a.data", header + atoms), "type B"),
                    ContainsSubstring("not a number"));
}

TEST_CASE("A dielectric data file, and a sheet with no third edge, are read as they are meant",
          "[io]") {
  const Frame frame = read_text("a.data",
                                "title\n\n1 atoms\n2 atom types\n\nAtoms # dielectric\n\n1 7 2 "
                                "-0.5 4 5 6 0 0 1 0.8 8 6 1 0\n");
  CHECK((frame.positions.host()[0] == vec3(4, 5, 6) && frame.topology->resid[0] == 7 &&
         molecule::find_numbers(frame, "charge")[0] == -0.5));
  const Frame sheet =
      read_text("a.xyz", "2\nLattice=\"9 0 0 0 9 0 0 0 0\"\nC 0.2 0 0\nC 7.8 0 0\n");
  CHECK((sheet.cell->periodic == glm::bvec3(true, true, false) &&
         sheet.topology->bonds().size() == 1));
}

TEST_CASE_METHOD(CommandFixture,
                 "A dump of some atoms follows its data file, with its image flags and vectors",
                 "[commands]") {
  scratch.write("a.data", water_data);
  scratch.write(
      "a.dump",
      "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS pp pp pp\n0 10\n0 10\n0 10\n"
      "ITEM: ATOMS id type x y z ix iy iz c_d[1] c_d[2] c_d[3]\n30 2 0.5 0 0 3 0 0 0 3 4\n10 1 9.5 "
      "0 0 2 0 0 1 0 0\n");
  const json stored = result_of(
      {"info", "a.data", "a.dump", "--select", "element H and c_d 5 and c_d_2 3 and c_d_z 4"});
  CHECK((stored["atoms"] == 2 && stored["bonds"] == 1 && stored["centroid"][0] == 0.5));
  CHECK(result_of({"info", "a.data", "a.dump", "--whole"})["centroid"][0] == 30);

  scratch.write("b.dump",
                "ITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS pp pp pp\n0 10\n0 10\n0 10\n"
                "ITEM: ATOMS element x y z ix iy iz\nAr 1 0 0 0 0 0\nAr 3 0 0 4 0 0\n");
  CHECK(result_of({"measure", "b.dump", "--whole", "--gyration",
                   "all"})["measures"][0]["values"][0] == 21);
}

TEST_CASE_METHOD(CommandFixture, "Unwrapped positions beside wrapped ones give the image flags",
                 "[commands]") {
  // The cell's second edge is 2,10,0, and the atom is one cell along x and two back along that.
  const std::string columns = GENERATE("x y z xu yu zu\n1 1 3 5 1 9 -15 1\n",
                                       "xsu ysu zsu xs ys zs\n1 1 1.2 -1.5 0.1 0.2 0.5 0.1\n");
  scratch.write(
      "a.dump",
      "ITEM: NUMBER OF ATOMS\n1\nITEM: BOX BOUNDS xy xz yz pp pp pp\n0 12 2\n0 10 0\n0 10 0\n"
      "ITEM: ATOMS id type " +
          columns);
  CHECK(result_of({"info", "a.dump", "--select", "ix 1 and iy -2 and iz 0"})["centroid"] ==
        json{3, 5, 1});
  CHECK(result_of({"info", "a.dump", "--whole"})["centroid"] == json{9, -15, 1});
}

TEST_CASE_METHOD(CommandFixture,
                 "An origin with decimal commas is refused, and one in words is no place",
                 "[commands]") {
  const auto with_origin = [&](const std::string& origin) {
    scratch.write("a.extxyz",
                  "1\nLattice=\"9 0 0 0 9 0 0 0 9\" Origin=\"" + origin + "\"\nAr 1 2 3\n");
    return run({"info", "a.extxyz"});
  };
  CHECK(with_origin("1,5 2,5 3,5") == 1);
  CHECK(err.find("Origin needs three numbers") != std::string::npos);
  CHECK(with_origin("1.5 2.5 3.5") == 0);
  CHECK(with_origin("the Materials Project") == 0);
}

TEST_CASE_METHOD(CommandFixture, "The numbers in an extended XYZ comment are read or refused",
                 "[commands]") {
  const auto convert = [&](const std::string& keys) {
    scratch.write("a.extxyz", text("1\nProperties=species:S:1:pos:R:3 {}\nAr 0 0 0\n", keys));
    return run({"convert", "a.extxyz", "-o", "b.extxyz"});
  };
  for (const char* keys : {"Time=2.5", "time=0.25D+01", "Time=2.5, Step=3"}) {
    INFO(keys);
    REQUIRE(convert(keys) == 0);
    CHECK(scratch.read("b.extxyz").find("Time=2.5") != std::string::npos);
  }
  for (const char* keys : {"Time=2,5", "G=\"4,3e-6\"", "LJ_cutoff=1,12"}) {
    INFO(keys);
    CHECK(convert(keys) == 1);
    CHECK(err.find("Write decimals with a point") != std::string::npos);
  }
  CHECK(convert("time=12:30:05 g=\"0,0,9.8\"") == 0);
}

TEST_CASE_METHOD(CommandFixture,
                 "A crystal's space group fills its cell, and gives the mates that touch",
                 "[commands]") {
  scratch.write("a.pdb",
                "CRYST1   20.000   30.000   40.000  90.00  90.00  90.00 P 1 2 1\n"
                "HETATM    1  O   HOH A   1       1.000   7.000   1.000\n");
  const json cell = result_of({"info", "a.pdb", "--assembly", "cell", "--select", "segname 2_656"});
  CHECK((cell["atoms"] == 2 && cell["periodic"] == true && cell["centroid"] == json{19, 7, 39}));
  const json mates =
      result_of({"info", "a.pdb", "--assembly", "mates", "--select", "not segname 1_555"});
  CHECK(
      (mates["atoms"] == 2 && mates["periodic"] == false && mates["centroid"] == json{-1, 7, -1}));
  scratch.write("b.xyz", "1\n\nC 0 0 0\n");
  CHECK(run({"info", "b.xyz", "--assembly", "cell"}) == 1);
  CHECK_THAT(err, ContainsSubstring("no unit cell"));
}

}  // namespace corpuscle::test
