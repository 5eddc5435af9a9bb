#include "molecule/forcefield/lennard_jones.hpp"

#include <catch2/generators/catch_generators.hpp>

#include <algorithm>
#include <numeric>

#include "base/strings.hpp"
#include "io/forcefield/parameter_files.hpp"
#include "io/formats.hpp"
#include "support/fixtures.hpp"

namespace corpuscle::test {
namespace {

using Origin = molecule::AtomValues::Origin;

struct ValuesFixture {
  molecule::ForceField read(const std::string& name, std::string_view content) const {
    return io::read_force_field({scratch.write(name, content)}, Progress());
  }
  /// Each atom is a residue's name, a name, a type and a mass.
  Frame psf(const std::vector<std::string>& atoms) const {
    std::string content = text("PSF\n\n {} !NATOM\n", atoms.size());
    for (size_t i = 0; i < atoms.size(); ++i) {
      const std::vector<std::string> words = split(atoms[i], ' ');
      content += text("{} A 1 {} {} {} 0.0 {} 0\n", i + 1, words[0], words[1], words[2], words[3]);
    }
    return {
        io::read_psf(io::InputFile(scratch.write("a.psf", content + "\n 0 !NBOND\n"), Progress()))};
  }
  /// Each atom is a residue's name, a name and its x.
  static Frame gro(const std::vector<std::string>& atoms) {
    std::string content = text("title\n{}\n", atoms.size());
    for (const std::string& atom : atoms) {
      const std::vector<std::string> words = split(atom, ' ');
      content += text("{:5}{:5}{:>5}{:5}{:8.3f}   0.000   0.000\n", 1, words[0], words[1], 1,
                      std::stod(words[2]) / 10);
    }
    return read_text("a.gro", content + "0 0 0\n");
  }

  molecule::AtomValues::Account expect(const Frame& frame, const molecule::ForceField& files,
                                       const std::vector<molecule::LennardJones>& wanted) const {
    const molecule::AtomValues values(frame, files, io::built_in_force_field());
    for (size_t i = 0; i < wanted.size(); ++i) {
      CAPTURE(i);
      CHECK_THAT(values.epsilons().host()[i], WithinAbs(wanted[i].epsilon, 1e-4));
      CHECK_THAT(values.half_rmins().host()[i], WithinAbs(wanted[i].rmin_half, 1e-3));
    }
    std::vector<uint32_t> all(frame.count());
    std::iota(all.begin(), all.end(), 0);
    return values.account_for(all);
  }

  Scratch scratch;
};

constexpr std::string_view stream = R"(* A ligand
*
read rtf card append
MASS -1 CX9 12.011
RESI LIG 0.0 ! a comment
GROUP
ATOM C1 CX9 0.1
BOND C1 C2
ATOM C2 CT3 -0.1
PRES CAP 0.0
ATOM C1 OT 0.0
END
read para card flex
ATOMS
MASS -1 CX9 12.011
BONDS
CX9 CT3 222.5 1.5
NONBONDED nbxmod 5 atom cdiel -
cutnb 14.0 ctofnb 12.0
cx9  0.0  -0.31  2.5  0.0 -0.01 1.9 ! with 1-4 values
CT3  0.0  -0.5   1.5
NBFIX
CX9 CT3 -0.2 3.1
END
)";

}  // namespace

TEST_CASE_METHOD(ValuesFixture,
                 "Values come from files, then CHARMM36's types, its names, and elements") {
  const Frame frame =
      psf({"LIG C1 CX9 12.011", "ALA CB CT3 12.011", "ALA CA CT1 12.011", "ALA HA HB 1.008",
           "HEME NA NPH 14.007", "TIP3 OH2 OT 15.999", "LIG S1 SQ7 32.06", "ALA N NH1 14.007",
           "ALA C C 12.011", "ALA O O 15.999"});
  const auto account = expect(frame, read("a.STR", stream),
                              {{0.31F, 2.5F},
                               {0.5F, 1.5F},
                               {0.032F, 2},
                               {0.022F, 1.32F},
                               {0.2F, 1.85F},
                               {0.1521F, 1.7682F},
                               {0.45F, 2}});
  CHECK(account.summary ==
        "Lennard-Jones values: 2 atoms from the force field's files; 6 atoms from CHARMM36 by "
        "type; 1 atom from CHARMM36 by name; 1 atom guessed by element.");
  CHECK_THAT(account.warnings.at(0), ContainsSubstring("'LIG S1' of type 'SQ7'"));
  CHECK_THROWS_WITH(expect(psf({"LIG U1 UQ 238.03"}), {}, {}),
                    ContainsSubstring("'LIG U1' of type 'UQ'"));
}

TEST_CASE_METHOD(ValuesFixture,
                 "Names and other force fields' types are not taken for CHARMM's types") {
  const std::vector<molecule::LennardJones> alpha_and_beta{{0.032F, 2}, {0.078F, 2.04F}};
  const auto account = expect(gro({"ALA CA 0", "ALA CB 1.5"}), {}, alpha_and_beta);
  CHECK(account.from(Origin::charmm_name) == 2);
  CHECK_THAT(account.warnings.at(0), ContainsSubstring("no hydrogens"));
  expect(psf({"ALA CA CX 12.01", "ALA CB CT 12.01", "ALA HB1 HC 1.008", "ALA HA H1 1.008"}), {},
         {alpha_and_beta[0], alpha_and_beta[1], {0.024F, 1.34F}});
  expect(psf({"LIG C1 23 12.01"}), read("a.str", stream), {{0.31F, 2.5F}});
  CHECK_THAT(expect(gro({"SOL OW 0"}), read("a.str", stream), {}).warnings.at(0),
             ContainsSubstring("match no atom"));
}

TEST_CASE_METHOD(ValuesFixture, "Each convention's names for standard residues are found") {
  const molecule::LennardJones polar{0.046F, 0.2245F};
  const auto account =
      expect(gro({"SER CB 0", "SER HB3 1.1", "SER OG 10", "SER HG 11", "ILE CD1 20",
                  "ILE 3HD1 21.1", "HIE NE2 30", "HIE HE2 31", "HIE HE1 40", "CALA OXT 50",
                  "DT OP1 60", "HEM CHA 70", "SOL HW1 80", "NA NA 90", "SOL MW 100"}),
             {},
             {{0.056F, 2.01F},
              {0.034F, 1.34F},
              {0.1521F, 1.77F},
              polar,
              {0.078F, 2.04F},
              {0.024F, 1.34F},
              {0.2F, 1.85F},
              polar,
              {0.046F, 0.9F},
              {0.12F, 1.7F},
              {0.12F, 1.7F},
              {0.09F, 1.8F},
              polar,
              {0.0469F, 1.41075F},
              {}});
  CHECK(account.from(Origin::charmm_name) == 14);
  CHECK(account.from(Origin::virtual_site) == 1);
}

TEST_CASE_METHOD(ValuesFixture,
                 "The input's own columns come before the built-in table, and are checked") {
  const std::string keys = "1\nProperties=species:S:1:pos:R:3:epsilon:R:1:rmin_half:R:1\n";
  CHECK(expect(read_text("a.xyz", keys + "C 0 0 0 -0.3 1.1\n"), {}, {{0.3F, 1.1F}})
            .from(Origin::input) == 1);
  CHECK_THROWS_WITH(expect(read_text("a.xyz", keys + "C 0 0 0 nan 1\n"), {}, {}),
                    ContainsSubstring("index 0"));
  CHECK_THROWS_WITH(
      expect(read_text("a.xyz", "1\nProperties=pos:R:3:epsilon:R:1\n0 0 0 1\n"), {}, {}),
      ContainsSubstring("both of the columns"));
}

TEST_CASE_METHOD(ValuesFixture,
                 "A GROMACS topology gives values by order, through includes and either rule") {
  // σ = 0.35 nm with ε = 0.4184 kJ/mol, and σ = 0.3 nm with ε = 0.8368 kJ/mol
  scratch.write("types.itp",
                GENERATE("[ defaults ]\n1 2 yes\n[ atomtypes ]\nca 12 0 A 0.35 SHALLOW\ncb CB 6 12 "
                         "0 A 0.3 0.8368\nh 1 1 0 A 0 0\n",
                         "[defaults]\n1 1\n[atomtypes]\nca 6 12 0 A 3.07652e-3 \\\n 5.65546e-6 ; "
                         "C6, C12\ncb 12 0 A 2.44011e-3 1.77884e-6\nh 1 0 A 0 0\n"));
  const molecule::ForceField field = read("a.top", R"(#define SHALLOW 0.4184
#include "types.itp"
[ moleculetype ]
One 3
[ atoms ]
#ifdef POSRES
#include "absent.itp"
#else
1 ca 1 RES C1 1
#endif
2 cb 2 RES C1 2
3 h 2 RES H1 2
[ molecules ]
One 2
)");
  const molecule::LennardJones first{0.1F, 1.96431F};
  const molecule::LennardJones second{0.2F, 1.68369F};
  CHECK(expect(gro({"RES C1 0", "RES C1 3", "RES H1 4", "RES C1 9"}), field,
               {first, second, {}, first})
            .warnings.empty());
  const auto account = expect(gro({"RES H1 0", "RES C1 3"}), field, {{}, {0.056F, 2.01F}});
  CHECK_THAT(account.warnings.at(0), ContainsSubstring("lists 'C1' where the input has 'H1'"));
  CHECK(account.from(Origin::element) == 1);
}

TEST_CASE("GROMACS's nonbond_params are read as fixed pairs, in kcal/mol and ångströms") {
  const Scratch scratch;
  const std::string path = scratch.write(
      "a.itp",
      "[ defaults ]\n1 2\n[ atomtypes ]\nXE 54 131.3 0 A 0.4 2\nCT 6 12 0 A 0.35 0.3\n"
      "[ nonbond_params ]\nXE CT 1 0.3 2.092\n");
  const molecule::LennardJones pair =
      io::read_force_field({path}, Progress()).pairs.at({"CT", "XE"});
  CHECK_THAT(pair.epsilon, WithinRel(0.5, 1e-6));
  CHECK_THAT(pair.rmin_half, WithinRel(1.5 * 1.122462, 1e-6));
}

TEST_CASE_METHOD(ValuesFixture, "Faulty force fields are refused with their line and cause") {
  const auto refuses = [&](const char* name, const char* content, const char* cause) {
    CHECK_THROWS_WITH(read(name, content), ContainsSubstring(name) && ContainsSubstring(cause));
  };
  refuses("a.prm", "NONBONDED\nCT 0.0 -0,05 2.0\n", "line 2: epsilon is '-0,05'");
  refuses("a.prm", "NONBONDED\nCT -0.05 2.0\n", "3 words");
  refuses("a.prm", "NONBONDED\nC% 0 -0.05 2.0\n", "wildcard");
  refuses("a.prm", "BONDS\nC C 1 1\n", "no Lennard-Jones values");
  refuses("a.prm", "forcefield AMOEBA\n", "none of the sections");
  CHECK(
      io::read_force_field(
          {scratch.write("a.str", stream), scratch.write("b.str", "BONDS\nC C 1 1\n")}, Progress())
          .types.size() == 2);
  refuses("a.txt", "x", "must end in");
  refuses("a.top", "#include \"amber99.ff/forcefield.itp\"\n", "GMXLIB");
  refuses("a.top", "#include \"a.top\"\n", "include itself");
  refuses("a.top", "#ifdef X\n", "#endif");
  refuses("a.top", "%VERSION 1\n", "Amber");
  refuses("a.top", "[ defaults ]\n2 1\n", "nbfunc");
  refuses("a.itp", "[ atomtypes ]\nO 8 0 0 A 0.0022 1e-06\n", "look like C6");
  refuses("a.top", "[ moleculetype ]\nM 1\n[ atoms ]\n1 QQ 1 R C\n[ molecules ]\nM 1\n",
          "type 'QQ'");
}

}  // namespace corpuscle::test
