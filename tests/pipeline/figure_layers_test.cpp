#include <catch2/generators/catch_generators.hpp>

#include <numbers>

#include "base/strings.hpp"
#include "molecule/chemistry/residues.hpp"
#include "pipeline/maps/enclosure.hpp"
#include "support/layering.hpp"

namespace corpuscle::test {
namespace {

std::string pdb_atom(const char* name, const char* residue, int resid, dvec3 place) {
  return text("ATOM      1 {:<4} {:>3} A{:4}    {:8.3f}{:8.3f}{:8.3f}  1.00  0.00           {}\n",
              text(" {}", name), residue, resid, place.x, place.y, place.z, name[0]);
}

dvec3 on_hexagon(int k) {
  return 1.4 * dvec3(std::cos(k * std::numbers::pi / 3), std::sin(k * std::numbers::pi / 3), 0);
}

/// Benzene without hydrogens, whose bonds have these orders in turn.
std::string ring_file(std::string_view format, std::array<const char*, 2> orders) {
  std::string atoms;
  std::string bonds;
  for (int k = 0; k < 6; ++k) {
    const dvec3 at = on_hexagon(k);
    const int next = (k + 1) % 6 + 1;
    const char* order = orders[k % 2];
    if (format == "sdf") {
      atoms += text("{:10.4f}{:10.4f}{:10.4f} C   0  0\n", at.x, at.y, at.z);
      bonds += text("{:3}{:3}{:>3}  0\n", k + 1, next, order);
    } else if (format == "mol2") {
      atoms += text("{0} C{0} {1} {2} 0 C.ar\n", k + 1, at.x, at.y);
      bonds += text("{0} {0} {1} {2}\n", k + 1, next, order);
    } else {
      atoms += text("C C{} BNZ 1 {} {} 0\n", k + 1, at.x, at.y);
      bonds += text("BNZ C{} C{} {}\n", k + 1, next, order);
    }
  }
  if (format == "sdf")
    return "\n\n\n  6  6  0  0  0  0  0  0  0  0999 V2000\n" + atoms + bonds + "M  END\n";
  if (format == "mol2")
    return "@<TRIPOS>MOLECULE\nring\n6 6\n@<TRIPOS>ATOM\n" + atoms + "@<TRIPOS>BOND\n" + bonds;
  return "data_ring\nloop_\n_chem_comp_bond.comp_id\n_chem_comp_bond.atom_id_1\n"
         "_chem_comp_bond.atom_id_2\n_chem_comp_bond.value_order\n" +
         bonds +
         "loop_\n_atom_site.type_symbol\n_atom_site.label_atom_id\n_atom_site.label_comp_id\n"
         "_atom_site.auth_seq_id\n_atom_site.Cartn_x\n_atom_site.Cartn_y\n_atom_site.Cartn_z\n" +
         atoms;
}

}  // namespace

BACKEND_TEST_CASE_METHOD(LayerFixture, "Double and aromatic bonds are drawn within their ring",
                         "[layers]") {
  struct Stated {
    const char* format;
    std::array<const char*, 2> orders;
    size_t thin_sticks;
  };
  const Stated stated = GENERATE(Stated{"sdf", {"1", "2"}, 3}, Stated{"sdf", {"4", "4"}, 12},
                                 Stated{"mol2", {"ar", "AR"}, 12}, Stated{"mol2", {"am", "2"}, 3},
                                 Stated{"cif", {"SING", "doub"}, 3}, Stated{"sdf", {"1", "1"}, 0});
  open(text("ring.{}", stated.format), ring_file(stated.format, stated.orders));
  CHECK(compute("bonds", {{"bond_orders", false}}).links == 6);
  CHECK(compute("bonds").links == 6 + stated.thin_sticks);
  const std::vector<Ball> balls = run.value().points<Ball>();
  for (const Ball& each : std::span(balls).subspan(6)) {
    CHECK(glm::length(each.centre) < 1.0);
    CHECK_THAT(each.centre.z, WithinAbs(0, 1e-5));
  }
}

BACKEND_TEST_CASE_METHOD(LayerFixture, "Hydrogen bonds join two selections, and end on their atoms",
                         "[layers]") {
  // Each water gives a bond to the next.
  std::string chain;
  for (int k = 0; k < 4; ++k) {
    chain += pdb_atom("O", "HOH", k, {2.8 * k, 0, 0}) +
             pdb_atom("H1", "HOH", k, {2.8 * k + 0.96, 0, 0}) +
             pdb_atom("H2", "HOH", k, {2.8 * k - 0.24, 0.93, 0});
  }
  open("a.pdb", chain);
  const auto count = [&](const char* selection, const char* with) {
    return compute("hydrogen_bonds", {{"selection", selection}, {"with", with}}).links;
  };
  CHECK(count("all", "") == 3);
  CHECK(count("resid 1", "all") == 2);
  CHECK(count("resid 0", "resid 2 3") == 0);
  REQUIRE(count("resid 2 3", "resid 0 1") == 1);
  CHECK_THAT(run.value().points<Ball>()[0].centre.x, WithinAbs(3.76, 1e-4));
  REQUIRE(count("resid 2 3 and noh", "resid 0 1 and noh") == 1);
  const std::vector<Ball> ends = run.value().points<Ball>();
  CHECK_THAT(ends[0].centre.x, WithinAbs(2.8, 1e-4));
  CHECK_THAT(ends[1].centre.x, WithinAbs(5.6, 1e-4));
}

BACKEND_TEST_CASE_METHOD(LayerFixture, "A base is drawn flat in the plane of its ring",
                         "[layers]") {
  std::string cytosine = pdb_atom("C4'", "DC", 1, {5, 0, 0});
  for (int k = 0; const char* name : {"N1", "C2", "N3", "C4", "C5", "C6"})
    cytosine += pdb_atom(name, "DC", 1, on_hexagon(k++));
  open("a.pdb", cytosine);
  const auto extent = [&](const char* bases) {
    const Mesh made = mesh("cartoon", {{"bases", bases}, {"radius", 0.2}});
    dvec3 most(0);
    for (uint32_t i = 0; i < made.vertices.size(); ++i)
      most = glm::max(
          most, dvec3(-made.position(i).x, -made.position(i).y, std::abs(made.position(i).z)));
    return most;
  };
  const dvec3 reach = extent(GENERATE("slabs", "rings"));
  CHECK((reach.x > 1.4 && reach.x < 2.1 && reach.y > 1.2 && reach.y < 2.1 && reach.z < 0.4));
  CHECK(extent("rungs").y < 0.5);
}

BACKEND_TEST_CASE_METHOD(LayerFixture, "A trail holds the frames before, however it got there",
                         "[layers]") {
  std::string frames;
  for (int k = 0; k < 9; ++k) frames += argon_xyz({vec3(k * k, 0, 0), vec3(0, 5, 0)});
  open("a.xyz", frames);
  CHECK(compute("trails", {{"selection", "index 0"}, {"length", int64_t{3}}}).links == 0);
  for (const size_t frame : {7, 2, 3}) {
    const Geometry geometry = compute_frame(frame);
    const size_t first = frame - std::min<size_t>(frame, 3);
    REQUIRE(geometry.links == frame - first);
    for (size_t k = first; const Ball& each : run.value().points<Ball>()) {
      CHECK(geometry.origin.x + each.centre.x == static_cast<double>(k * k));
      ++k;
    }
  }
}

BACKEND_TEST_CASE_METHOD(LayerFixture, "A colour scale holds while the frames suit it",
                         "[layers]") {
  std::string frames;
  for (const double most : {10.0, 8.0, 10.5, 20.0, 19.0, 1.0})
    frames += text("2\nProperties=species:S:1:pos:R:3:c_pe:R:1\nC 0 0 0 0\nC 5 0 0 {}\n", most);
  open("a.extxyz", frames);
  scene.apply(Edit::add("layers", "spheres", {{"colour_by", "c_pe"}}));
  pipeline::ParticleChooser chooser(*backend);
  for (size_t frame = 0; const double end : {10.0, 10.0, 10.0, 22.0, 22.0, 1.0}) {
    const pipeline::Particles& chosen =
        chooser.choose(scene.sources()[0].frame(frame++), scene.layers()[0].settings);
    CHECK_THAT(chosen.key.ends.value().high, WithinAbs(end, 1e-4));
    CHECK(chosen.key.title == "c_pe");
    if (frame == 2) CHECK(chosen.colours.host()[1] == chosen.key.scale.at(0.8F));
  }
}

TEST_CASE("A cavity is enclosed from all sides, and a flat face from about half", "[ils]") {
  std::string block;
  const Lattice lattice{ivec3(13)};
  for (uint32_t i = 0; i < lattice.size(); ++i) {
    const dvec3 place = 2.5 * dvec3(lattice.voxel(i) - 6);
    if (glm::length(place) > 4) block += pdb_atom("CA", "ALA", static_cast<int>(i), place);
  }
  const Frame frame = read_text("block.pdb", block);
  const auto enclosure =
      pipeline::Enclosure::of(frame, pipeline::solute_of(frame, indices_below(frame.count())))
          .value();
  CHECK(enclosure.at({0, 0, 0}) == 1);
  CHECK_THAT(enclosure.at({0, 0, 18.5}), WithinAbs(0.5, 0.12));
  CHECK(enclosure.at({0, 0, 30}) == 0);
  const std::vector<float> openness = enclosure.openness({{1, 1, 21}, dvec3(0)});
  CHECK((openness[0] == 0 && openness[19] == 1));
}

TEST_CASE("Residues are named in the format that is asked for", "[layers]") {
  const Frame frame =
      read_text("a.pdb", pdb_atom("CA", "HSD", 113, dvec3(0)) + pdb_atom("CA", "MSE", 7, dvec3(5)) +
                             pdb_atom("C1", "P0G", 1601, dvec3(9)));
  const auto names = [&](const char* format) {
    return join(
        mapped(indices_below(3),
               [&](uint32_t i) { return molecule::format_residue(*frame.topology, i, format); }),
        "|");
  };
  CHECK(names("Asp113") == "His113|MSE 7|P0G 1601");
  CHECK(names("D113") == "H113|MSE 7|P0G 1601");
  CHECK(names("ASP 113") == "HSD 113|MSE 7|P0G 1601");
  CHECK(names("A:Asp113") == "A:His113|A:MSE 7|A:P0G 1601");
}

TEST_CASE("Numbers and times read as people write them", "[base]") {
  for (const auto& [number, words] : {std::pair(1160.0, "1160"),
                                      {999.7, "1000"},
                                      {0.0314, "0.0314"},
                                      {-2.5, "-2.5"},
                                      {-0.0, "0"},
                                      {100.0, "100"},
                                      {1234567.0, "1234567"},
                                      {3.14e9, "3.14e9"},
                                      {2e-7, "2e-7"}})
    CHECK(readable(number) == words);
  CHECK(time_in_words(40000, "ps") == "40 ns");
  CHECK(time_in_words(2.5e6, "ps") == "2.5 µs");
  CHECK(time_in_words(999, "ps") == "999 ps");
  CHECK(time_in_words(40000, "") == "40000");
}

}  // namespace corpuscle::test
