#include <catch2/generators/catch_generators.hpp>

#include "base/strings.hpp"
#include "molecule/attributes.hpp"
#include "molecule/selection.hpp"
#include "scene/opening/binding_site.hpp"
#include "scene/opening/inputs.hpp"
#include "scene/registry.hpp"
#include "support/fixtures.hpp"

namespace corpuscle::test {
namespace {

struct Sighting {
  struct Particle {
    int resid;
    std::string residue;
    std::string name;
    dvec3 place;
  };

  void open(const std::vector<scene::Input>& inputs) {
    Progress progress;
    scene.apply(Edit::clear());
    scene::open_inputs(scene, inputs, true, progress);
  }
  void open_gro(const std::vector<Particle>& particles) {
    std::string content = text("t\n{}\n", particles.size());
    for (const auto& [resid, residue, name, place] : particles) {
      content += text("{:5}{:<5}{:>5}    1{:8.3f}{:8.3f}{:8.3f}\n", resid, residue, name,
                      place.x / 10, place.y / 10, place.z / 10);
    }
    open({{scratch.write("a.gro", content + "30 30 30\n")}});
  }
  std::string titles() const { return join(mapped(scene.layers(), scene::title_of), ", "); }
  /// A direction of the world, as it is seen: rightward, upward and toward the eye.
  dvec3 seen(dvec3 direction) const {
    return scene::camera_of(scene.camera()).orientation() * direction;
  }

  Scratch scratch;
  std::unique_ptr<Backend> backend = scene::make_cpu_backend();
  scene::Scene scene{*backend, ignore_warning};
};

}  // namespace

TEST_CASE_METHOD(Sighting, "A protein opens along its length, with its ligand in front",
                 "[scene]") {
  const dvec3 length = dvec3(2, 1, 2) / 3.0;
  const dvec3 width = dvec3(1, 2, -2) / 3.0;
  const dvec3 front = GENERATE(1.0, -1.0) * glm::cross(length, width);
  std::vector<Particle> atoms;
  for (int k = 0; k < 40; ++k) {
    const dvec3 place = Lattice{{10, 4, 1}}.voxel(k);
    atoms.push_back({k, "ALA", "CA", 100.0 + 3.8 * place.x * length + 5.0 * place.y * width});
  }
  atoms.push_back({90, "HEM", "FE", 100.0 + 15.2 * length + 5.0 * width + 3.0 * front});
  atoms.push_back({91, "ZN", "ZN", dvec3(90)});
  atoms.push_back({92, "SOL", "OW", dvec3(80)});
  open_gro(atoms);
  CHECK(titles() == "Cartoon, Ligands, Ions");
  CHECK_THAT(std::abs(seen(length).x), WithinAbs(1, 1e-3));
  CHECK_THAT(seen(front).z, WithinAbs(1, 1e-3));
  CHECK(scene::suitable_choices(*scene.sources()[0].source)[0]->name == "cartoon");
  // What is found of the protein alone leaves the ligand its colours.
  CHECK(scene::show_results(scene, scene::modifier_kind("rmsf")).size() == 1);
  CHECK(scene::show_results(scene, scene::modifier_kind("clusters")).size() == 3);

  const Frame& frame = *scene.sources()[0].source->first();
  CHECK_THROWS_WITH(scene::show_binding_site(scene, 0, frame, "water"),
                    ContainsSubstring("No protein"));
  for (const Edit& edit : scene::show_binding_site(scene, 0, frame, "auto")) scene.apply(edit);
  CHECK(molecule::select(scene.camera().word("zoom_to"), frame) == std::vector<uint32_t>{14, 40});
}

TEST_CASE_METHOD(Sighting, "A membrane of beads is seen from the side, without its water",
                 "[scene]") {
  const int axis = GENERATE(0, 1, 2);
  const glm::dmat3 axes(1);
  std::vector<Particle> beads;
  for (int k = 0; k < 50; ++k) {
    const dvec3 place = Lattice{{2, 5, 5}}.voxel(k);
    const dvec3 foot =
        100.0 + 8.0 * (place.y * axes[(axis + 1) % 3] + place.z * axes[(axis + 2) % 3]);
    const dvec3 up = (k % 2 == 0 ? 1.0 : -1.0) * axes[axis];
    beads.push_back({k, k < 5 ? "CHOL" : "DPPC", k < 5 ? "ROH" : "PO4", foot + 20.0 * up});
    beads.push_back({k, k < 5 ? "CHOL" : "DPPC", "C1", foot + 3.0 * up});
  }
  beads.push_back({99, "W", "W", dvec3(5)});
  open_gro(beads);
  CHECK(titles() == "Head groups, Beads");
  CHECK_THAT(seen(axes[axis]).y, WithinAbs(1, 1e-6));
  const Frame& frame = *scene.sources()[0].source->first();
  CHECK(molecule::select(scene.layers()[1].settings.word("selection"), frame).size() == 55);
  const std::vector<double> radii = molecule::find_numbers(frame, "radius");
  CHECK((radii[0] == 2.15F && radii[10] == 2.35F));
}

TEST_CASE_METHOD(Sighting, "A few bodies have names and trails, also in a run that is resumed",
                 "[scene]") {
  const std::string path = scratch.write(
      "a.csv", "Name,mass,x,y,z,vx,vy,vz\nSun,1,0,0,0,0,0,0\nEarth,3e-6,1,0,0,0,1,0\n");
  open(GENERATE(true, false) ? std::vector<scene::Input>{{"gravity"}, {path}}
                             : std::vector<scene::Input>{{path}});
  CHECK(titles() == "Spheres, Trails, Labels");
  if (const auto run = scene.sources()[0].run) {
    io::OutputFile file(scratch.path("a.ckpt"));
    run->save(file);
    file.commit();
    open({{scratch.path("a.ckpt")}});
  }
  const Frame& frame = *scene.sources()[0].source->first();
  CHECK(frame.topology->labels("name")[1] == "Earth");
  const std::vector<double> radii = molecule::find_numbers(frame, "radius");
  CHECK((radii[0] > radii[1] && radii[0] < 0.1));
}

TEST_CASE_METHOD(Sighting, "A galaxy is offered a glow first, and a tissue can start relaxed",
                 "[scene]") {
  scene.apply(Edit::add("sources", "gravity", {{"bodies", "300"}}));
  CHECK(scene::suitable_choices(*scene.sources()[0].source)[0]->name == "glow");
  // The same steps, seen and unseen, lead to the same cells.
  scene.apply(Edit::clear());
  for (const char* steps : {"relax", "steps_per_frame"})
    scene.apply(Edit::add("sources", "tissue", {{"cells", "100"}, {"v0", "0"}, {steps, "200"}}));
  const FramePointer relaxed = scene.sources()[0].frame(0);
  const FramePointer stepped = scene.sources()[1].frame(1);
  CHECK(relaxed->step == 0);
  for (size_t i = 0; i < 100; ++i)
    REQUIRE(glm::distance(relaxed->positions.host()[i], stepped->positions.host()[i]) < 1e-3);
}

TEST_CASE("A layer is found by the name that the window shows", "[scene]") {
  for (const scene::LayerChoice& each : scene::layer_choices()) {
    CHECK(&scene::layer_choice(each.title) == &each);
    CHECK(&scene::layer_choice(upper_case(each.name)) == &each);
  }
  CHECK(scene::layer_choice("ball-and-stick").kind->name == "ball_and_stick");
  CHECK(scene::layer_choice("licorice").kind->name == "bonds");
  CHECK_THROWS_WITH(scene::layer_choice("cartoons"), ContainsSubstring("Did you mean 'cartoon'"));
}

}  // namespace corpuscle::test
