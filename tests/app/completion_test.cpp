#include <catch2/generators/catch_generators.hpp>

#include "base/strings.hpp"
#include "support/commands.hpp"

namespace corpuscle::test {
namespace {

/// Types each line and a tab into the shell $1, on a terminal, and prints what the line became.
constexpr std::string_view typist = R"(
zmodload zsh/zpty
case $1 in
  bash) zpty shell bash --norc -i; zpty -w shell 'source ./script' ;;
  zsh) zpty shell zsh -f -i; zpty -w shell 'autoload compinit; compinit -uD; source ./script' ;;
esac
zpty -w shell 'corpuscle() { printf "%s\n" "$*" >>lines; }'
shift
for line in "$@"; zpty -w shell "corpuscle $line"$'\t'
zpty -w shell exit
zpty -r shell >/dev/null
cat lines
)";

/// fish can be asked without a terminal.
constexpr std::string_view asker = R"(
source ./script
for line in $argv
  set found (complete -C "corpuscle $line" | cut -f 1)
  test (count $found) = 1; and set line (string replace -r -- '[^ ]*$' $found $line)
  printf '%s\n' $line
end
)";

}  // namespace

TEST_CASE_METHOD(CommandFixture, "shells complete commands, flags, choices, demos and files",
                 "[commands][completion]") {
  const std::string shell = GENERATE("bash", "zsh", "fish");
  CAPTURE(shell);
  if (!is_installed(shell == "fish" ? "fish" : "zsh")) SKIP("It needs zsh and fish.");
  REQUIRE(run({"completion", shell}) == 0);
  scratch.write("script", out);
  scratch.write("peptide.pdb", peptide_pdb);

  const std::vector<std::pair<std::string, std::string>> completions{
      {"surf", "surface"},
      {"demo:gal", "demo:galaxies"},
      {"--vers", "--version"},
      {"--layer carto", "--layer cartoon"},
      {"run grav", "run gravity"},
      {"run gravity --model merg", "run gravity --model merger"},
      {"surface pep", "surface peptide.pdb"},
      {"surface a --isov", "surface a --isovalue"},
      {"surface a --json demo:pr", "surface a --json demo:protein"},
      {"surface a --map-palette=mag", "surface a --map-palette=magma"},
      {"render a -o pep", "render a -o peptide.pdb"},
      {"info a --backend cp", "info a --backend cpu"},
      {"info a --format prm", "info a --format prmtop"},
      {"bench ils-o", "bench ils-o2"},
      {"completion z", "completion zsh"},
      // Neither a flag of another command, nor a file in place of a number.
      {"info a --isov", "info a --isov"},
      {"info a --frame pep", "info a --frame pep"}};
  Words words{"HOME=" + scratch.folder(), "TERM=dumb"};
  const Words driver = shell == "fish"
                           ? Words{"fish", "--no-config", "-c", std::string(asker), "--"}
                           : Words{"zsh", "-fc", std::string(typist), "typist", shell};
  std::ranges::copy(driver, std::back_inserter(words));
  Words expected;
  for (const auto& [typed, completed] : completions) {
    words.push_back(typed);
    expected.push_back(completed);
  }
  Process process(words, scratch.folder());
  process.wait();
  INFO(process.err());
  CHECK(split(trim(process.out()), '\n') == expected);
}

TEST_CASE_METHOD(CommandFixture, "completion needs one known shell", "[commands][completion]") {
  CHECK(run({"completion"}) == 2);
  CHECK(run({"completion", "csh"}) == 2);
  CHECK_THAT(err, ContainsSubstring("bash, fish or zsh"));
}

}  // namespace corpuscle::test
