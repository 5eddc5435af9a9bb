// A job and our own dynamics, steered by the mouse in the real window.
#include <future>

#include "support/commands.hpp"
#include "support/desktop.hpp"
#include "support/fake_engine.hpp"

namespace corpuscle::test {
namespace {

bool has_control(Report& now, const std::string& name) {
  return now["controls"].contains(name);
}

void await_control(const Desktop& desktop, const std::string& name) {
  desktop.until(name + " is there", [&](Report& now) { return has_control(now, name); });
}

/// Takes the atom in the middle of the picture, and moves the pointer to the right.
void start_pulling(const Desktop& desktop) {
  desktop.click("pull.pull");
  const glm::ivec2 middle = desktop.place("picture");
  desktop.move(middle);
  await_control(desktop, "pointed");
  desktop.xdotool({"mousedown", "1"});
  await_control(desktop, "pull.force");
  desktop.move(middle + glm::ivec2(60, 0));
}

}  // namespace

TEST_CASE("The window watches, steers, records and leaves a job", "[window][imd]") {
  const Scratch folder;
  FakeEngine engine;
  folder.write("argon.gro", argon_gro(3));
  auto serving = std::async(std::launch::async, [&] { engine.start(3); });
  Desktop desktop(folder, {"argon.gro", engine.address(), "--layer", "spheres"});
  serving.get();
  for (int k = 1; k < 4; ++k) engine.send(engine.frame(k, 3));
  Report now =
      desktop.until("it follows", [](Report& all) { return all["timeline"]["frame"] == 3; });
  CHECK(has_control(now, "simulation.plots.Energy (kJ/mol)"));

  desktop.click("sources.0.pause");
  CHECK(engine.receive().type == 7);
  desktop.click("sources.0.pause");
  CHECK(engine.receive().type == 11);

  desktop.click("sources.0.record");
  desktop.answer_dialog("run");
  await_control(desktop, "sources.0.stop_recording");
  desktop.click("timeline.track", {0, 0.5});
  desktop.until("it holds", [](Report& all) { return all["timeline"]["playing"] == false; });
  for (int k = 4; k < 6; ++k) engine.send(engine.frame(k, 3));
  now = desktop.until("they come", [](Report& all) { return all["frame_count"] == 6; });
  CHECK(now["timeline"]["frame"] == 0);
  desktop.press("space");
  desktop.until("it follows again", [](Report& all) { return all["timeline"]["frame"] == 5; });
  desktop.click("sources.0.stop_recording");

  desktop.click("sources.0.end");
  await_control(desktop, "sources.0.end.cancel");
  desktop.click("sources.0.end.cancel");
  desktop.until("it is dismissed",
                [](Report& all) { return !has_control(all, "sources.0.end.cancel"); });
  desktop.click("sources.0.detach");
  CHECK(engine.see_off() == std::vector{16, 0});
  await_control(desktop, "sources.0.connect_again");
  desktop.click("sources.0.connect_again");
  engine.start(3, 6);
  desktop.until("it goes on", [](Report& all) { return all["timeline"]["frame"] == 6; });
  desktop.click("sources.0.end");
  await_control(desktop, "sources.0.end.confirm");
  desktop.click("sources.0.end.confirm");
  CHECK(engine.receive().type == 5);
  CHECK(desktop.quit() == 0);
  CHECK(read_frames(folder.path("run.xtc")).size() == 2);
}

TEST_CASE("A scene's job is connected to on a click, and pulled in its own axes", "[window][imd]") {
  const Scratch folder;
  FakeEngine engine;
  // The job has the atoms of this reference, turned so that its x is the job's y.
  folder.write("turned.xyz", argon_xyz({{0, 0, 0}, {3, 0, 0}, {6, 0, 0}, {3, -9, 0}}));
  folder.write("argon.gro", argon_gro(4));
  const std::string frame =
      FakeEngine::header(2, 4) + engine.body<float>({1, 0, 1, 1, 3, 1, 1, 6, 1, 10, 3, 1});
  engine.version = 2;
  folder.write("job.toml",
               text("format = 1\n[[sources]]\nkind = 'imd'\nfiles = ['argon.gro']\naddress = '{}'\n"
                    "align = 'all'\nalign_to = ['turned.xyz']\nperiodic = 'off'\n[[layers]]\n"
                    "kind = 'spheres'\n[camera]\ntarget = [3, 0, 0]\ndistance = 40\n",
                    engine.address()));
  const Desktop desktop(folder, {"job.toml"});
  await_control(desktop, "sources.0.connect");
  desktop.settle();
  CHECK_FALSE(engine.has_caller());
  desktop.click("sources.0.connect");
  engine.accept();
  engine.send(engine.greeting() + frame);
  CHECK(engine.receive().type == 3);
  await_control(desktop, "pull.pull");
  desktop.settle();

  start_pulling(desktop);
  FakeEngine::Command pull = engine.receive();
  REQUIRE(pull.atoms == std::vector{1});
  REQUIRE(eventually([&] {
    engine.send(frame);
    pull = engine.receive();
    return glm::length(pull.forces.at(0)) > 0.1;
  }));
  // The picture is 2 x 40 tan 15° high, and the spring has 5 kJ/mol/Å².
  const json box = desktop.latest()["controls"]["picture"]["box"];
  const double stretch = 60 * 21.436 / (box[3].get<double>() - box[1].get<double>());
  CHECK(glm::distance(dvec3(pull.forces[0]), dvec3(0, 5 * stretch / 4.184, 0)) < 0.1);
  desktop.until("the force is shown", [](Report& now) {
    return now["controls"]["pull.force"].value("help", "").ends_with("kJ/mol/Å on 1 atom");
  });
  desktop.xdotool({"mouseup", "1"});
  CHECK(engine.receive().forces == std::vector{vec3(0)});
}

TEST_CASE("The same tool pulls atoms of molecular dynamics", "[window][imd]") {
  const Scratch folder;
  folder.write("pair.extxyz",
               "2\nLattice=\"20 0 0 0 20 0 0 0 20\" Properties=species:S:1:pos:R:3:velo:R:3\n"
               "X 10 10 10 0 0 0\nX 3 3 3 0 0 0\n");
  const Desktop desktop(folder, {"md", "pair.extxyz", "--set", "sources.0.thermostat=none", "--set",
                                 "camera.target=10,10,10", "--set", "camera.distance=20"});
  await_control(desktop, "pull.pull");
  CHECK(desktop.latest()["runs"][0]["kinetic_energy"] == 0);
  start_pulling(desktop);
  desktop.until("it moves", [](Report& now) { return now["runs"][0]["kinetic_energy"] > 1; });
  desktop.xdotool({"mouseup", "1"});
  desktop.until("it is free", [](Report& now) { return now["runs"][0]["largest_force"] == 0; });
}

}  // namespace corpuscle::test
