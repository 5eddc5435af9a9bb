#include "base/strings.hpp"
#include "support/commands.hpp"

namespace corpuscle::test {

TEST_CASE_METHOD(CommandFixture, "A sweep takes ranges of two parameters, and logs each run",
                 "[commands][sweep]") {
  const auto tissue = [&](Words words) {
    words.insert(words.begin(), {"run", "tissue", "--cells", "64", "--steps", "4"});
    return result_of(words);
  };
  const json runs = tissue({"--sweep", "p0=3.6:3.8:0.1", "--sweep", "v0=0.3:0:-0.1,0.5", "--log",
                            "log.csv", "--log-every", "2", "-o", "sweep.csv"});
  REQUIRE(runs.size() == 15);
  for (size_t k = 0; k < runs.size(); ++k) {
    CHECK(runs[k]["p0"] == std::array{3.6, 3.7, 3.8}[k / 5]);
    CHECK(runs[k]["v0"] == std::array{0.3, 0.2, 0.1, 0.0, 0.5}[k % 5]);
  }
  CHECK(scratch.names().size() == 16);
  CHECK(runs[8]["files"] == json::array({"log_p0_3.7_v0_0.csv"}));
  const std::vector<std::string> rows = split(scratch.read("sweep.csv"), '\n');
  CHECK((rows.at(0).starts_with("p0,v0,") && rows.at(15).starts_with("3.8,0.5,")));

  tissue({"--p0", "3.7", "--v0", "0.2", "--log", "one.csv", "--log-every", "2"});
  CHECK(scratch.read("log_p0_3.7_v0_0.2.csv") == scratch.read("one.csv"));
  CHECK(scratch.read("log_p0_3.7_v0_0.1.csv") != scratch.read("one.csv"));
  CHECK(tissue({"--sweep", "seed=10:35:10"}).back()["seed"] == 30);
}

TEST_CASE_METHOD(CommandFixture, "A sweep that is wrongly asked for starts no run",
                 "[commands][sweep]") {
  const std::pair<Words, const char*> refusals[] = {
      {{"p0=3.6:3.9"}, "such as p0=3.6:3.9:0.1"},
      {{"p0=3.6:3.9:0"}, "does not lead from 3.6 to 3.9"},
      {{"p0=3.9:3.6:0.1"}, "does not lead"},
      {{"p0=3:4:1e-9"}, "over 10,000 runs"},
      {{"p0=3:4:0.001", "--sweep", "v0=0:1:0.01"}, "over 10,000 runs"},
      {{"p0=3.6", "--sweep", "p0=3.7"}, "names p0 twice"},
      {{"p0=3.6", "--sweep", "v0=0.1,-1", "--log", "a.csv"}, "v0 must be"},
      {{"p0=3.6,3.6", "--log", "a.csv"}, "Two runs would write a_p0_3.6.csv"},
      {{"p0=3.6", "--log", "a.csv", "-o", "a_p0_3.6.csv"}, "need different files"},
      {{"p0=3.6", "--log-every", "2"}, "needs --log"}};
  for (auto [words, cause] : refusals) {
    words.insert(words.begin(), {"run", "tissue", "--cells", "64", "--steps", "1", "--sweep"});
    CHECK(run(words) == 2);
    CHECK_THAT(err, ContainsSubstring(cause));
  }
  CHECK(scratch.names().empty());
}

}  // namespace corpuscle::test
