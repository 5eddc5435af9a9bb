#include "molecule/chemistry/elements.hpp"
#include "molecule/colouring.hpp"
#include "support/fixtures.hpp"

namespace corpuscle::test {

TEST_CASE("Elements come from the mass, and then from the name within its residue", "[molecule]") {
  const std::pair<molecule::AtomClues, std::string_view> cases[] = {
      {{"CA", "ALA"}, "C"},
      {{"CA", "ALA", true}, "C"},  // a trace of alpha carbons
      {{"CA", "CA", true}, "Ca"},
      {{"1HB2", "LEU"}, "H"},
      {{"HG", "SER"}, "H"},
      {{"NE2", "HSD"}, "N"},
      {{"SE", "MSE"}, "Se"},
      {{"FE", "HEM"}, "Fe"},
      {{"NA", "HEM"}, "N"},
      {{"SOD", "SOD", true}, "Na"},
      {{"Cl-", "Cl-", true}, "Cl"},
      {{"MW", "SOL"}, "X"},
      {{"CAL", "LIG", false, 40.08F}, "Ca"},
      {{"Q1", "LIG", false, 15.999F}, "O"},
      {{"N", "ALA", false, 11.991F}, "N"},   // after giving mass to its hydrogen
      {{"CB", "SER", false, 14.027F}, "C"},  // a united CH2
      {{"HA", "ALA", false, 4.032F}, "H"},
  };
  for (const auto& [clues, symbol] : cases) {
    INFO(clues.name << " in " << clues.residue_name);
    CHECK(molecule::element(molecule::guess_element(clues)).symbol == symbol);
  }
}

TEST_CASE("A structure gets residues, Bondi's radii and bonds by distance", "[molecule]") {
  const Frame frame = read_text("peptide.pdb", peptide_pdb);
  const Topology& topology = *frame.topology;
  CHECK(topology.residue == std::vector<uint32_t>{0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 3});
  const auto radii = frame.column("radius")->values.host();
  CHECK(std::vector{radii[0], radii[1], radii[3], radii[8]} ==
        std::vector{1.55F, 1.7F, 1.52F, 1.2F});
  // The two locations of CB do not bond each other, and the ion bonds nothing.
  CHECK(topology.bonds() ==
        std::vector<Bond>{{0, 1}, {1, 2}, {1, 4}, {1, 5}, {2, 3}, {2, 6}, {6, 7}, {7, 8}});
}

TEST_CASE("Bonds are found across a cell only where it repeats", "[molecule]") {
  const auto bonds = [](const char* pbc) {
    return read_text("a.xyz",
                     text("2\nLattice=\"9 0 0 0 9 0 0 0 9\" pbc=\"{}\"\nC 0.5 1 1\nC 8 1 1\n", pbc))
        .topology->bonds()
        .size();
  };
  CHECK(bonds("T T T") == 1);
  CHECK(bonds("F T T") == 0);
}

TEST_CASE("Colours follow labels and numbers", "[molecule]") {
  const Frame frame = read_text("peptide.pdb", peptide_pdb);
  const std::vector<uint32_t> chosen{0, 1, 3, 6, 9};
  const auto colours = [&](const molecule::Colouring& colouring) {
    return molecule::colour_particles(frame, chosen, colouring);
  };
  const auto by_element = colours({"element"});
  CHECK(by_element[0] == by_element[3]);
  CHECK(unpack_colour(by_element[0]).z > 0.8);  // nitrogen is blue
  CHECK(unpack_colour(by_element[2]).x > 0.8);  // oxygen is red
  const auto by_chain = colours({"chain"});
  CHECK((by_chain[0] == by_chain[3] && by_chain[0] != by_chain[4]));
  const auto by_residue = colours({"residue"});
  CHECK((by_residue[0] == by_residue[2] && by_residue[0] != by_residue[3]));
  CHECK(colours({"single", 7}) == std::vector<Rgba>(5, 7));
  const auto by_beta = colours({"beta"});
  CHECK(by_beta[0] == from_hex(0x482878));
  CHECK(by_beta[2] == from_hex(0xfde725));
  CHECK(colours({"beta", 0, 0, 20})[1] == from_hex(0xfde725));
  CHECK_THROWS_WITH(colours({"betta"}), ContainsSubstring("Did you mean 'beta'"));
}

}  // namespace corpuscle::test
