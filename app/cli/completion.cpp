#include <nlohmann/json.hpp>

#include <span>

#include "app/cli/command.hpp"
#include "app/cli/command_line.hpp"
#include "base/strings.hpp"

namespace corpuscle::app {
namespace {

/// Quotes a word in a way that bash, fish and zsh all accept.
std::string quoted_word(std::string_view word) {
  std::string result = "'";
  for (const char each : word) {
    result += each == '\'' || each == '\\' ? text("'\\{}'", each) : std::string(1, each);
  }
  return result + "'";
}

std::string quoted_words(std::vector<std::string> words) {
  for (std::string& word : words) word = quoted_word(word);
  return join(words, " ");
}

std::string first_sentence(const std::string& help) {
  const std::string sentence = help.substr(0, help.find(". "));
  return sentence.ends_with('.') ? sentence.substr(0, sentence.size() - 1) : sentence;
}

std::vector<std::string> names_of(std::span<const Syntax> commands) {
  return mapped(commands.subspan(1), &Syntax::command);
}

/// A function for bash and zsh. From the words before the cursor's, it sets what may follow:
/// `choices`, `files`, and `verbs` and `flags`, whose items are NAME:HELP.
std::string lookup_function(std::span<const Syntax> commands) {
  const auto offer = [](const Syntax::Values& values) {
    return text("choices=({}) files={}", quoted_words(values.words), values.files);
  };
  std::string cases;
  for (const Syntax& command : commands) {
    std::vector<std::string> flags;
    for (const Syntax::Flag& flag : command.flags) {
      flags.push_back(text("{}:{}", flag.name, first_sentence(flag.help)));
      if (flag.takes_value)
        cases += text("    '{} {}') {} ;;\n", command.command, flag.name, offer(flag.values));
    }
    std::vector<std::string> others;
    for (const Syntax& other : commands.subspan(command.command.empty() ? 1 : commands.size()))
      others.push_back(text("{}:{}", other.command, first_sentence(other.help)));
    cases += text("    '{} '*) {} verbs=({}) flags=({}) ;;\n", command.command,
                  offer(command.arguments), quoted_words(others), quoted_words(flags));
  }
  return text(R"(_corpuscle_look_up() {{
  local word='' command=''
  for word in "$@"; do
    case $word in {}) command=${{command:-$word}} ;; esac
  done
  case "$command $word" in
{}  esac
}}
)",
              join(names_of(commands), "|"), cases);
}

std::string bash_script(std::span<const Syntax> commands) {
  return lookup_function(commands) + R"(
_corpuscle() {
  local before=() choices=() verbs=() flags=() files=false each
  # COMP_WORDS is split at the colon of demo:protein, so the line is split again.
  local line=${COMP_LINE:0:COMP_POINT}
  local current=${line##*[[:space:]]}
  read -ra before <<<"${line%"$current"}"
  if [[ $current == --*=* ]]; then
    before+=("${current%%=*}")
    current=${current#*=}
  fi
  _corpuscle_look_up "${before[@]:1}"
  choices+=("${verbs[@]%%:*}")
  [[ $current == -* ]] && choices=("${flags[@]%%:*}")
  COMPREPLY=()
  for each in "${choices[@]}"; do
    # Only $2, the end of the current word, is replaced.
    [[ $each == "$current"* ]] && COMPREPLY+=("${each#"${current%"$2"}"}")
  done
  $files || return 0
  ((${#COMPREPLY[@]} > 0)) || compopt -o default
  ((${#COMPREPLY[@]} == 0)) || mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$current")
}

complete -F _corpuscle corpuscle
)";
}

std::string zsh_script(std::span<const Syntax> commands) {
  return "#compdef corpuscle\n\n" + lookup_function(commands) + R"(
_corpuscle() {
  local -a before choices verbs flags
  local files=false matches=$compstate[nmatches]
  before=(${words[2,CURRENT-1]})
  compset -P 1 '--*=' && before+=(${IPREFIX%=})
  _corpuscle_look_up $before
  if [[ $PREFIX == -* ]]; then
    _describe -t flags flag flags
  else
    _describe -t commands command verbs
    compadd -a choices
    $files && _files
  fi
  ((compstate[nmatches] > matches))
}

if [[ $funcstack[1] == _corpuscle ]]; then _corpuscle "$@"; else compdef _corpuscle corpuscle; fi
)";
}

std::string fish_script(std::span<const Syntax> commands) {
  const auto offer = [](const Syntax::Values& values) {
    return text("{} -a {}", values.files ? "-F" : "-f", quoted_word(quoted_words(values.words)));
  };
  const std::string before_any = "not __fish_seen_subcommand_from " + join(names_of(commands), " ");
  std::string script;
  const auto add = [&](const std::string& when, const std::string& what) {
    script += text("complete -c corpuscle -n '{}' {}\n", when, what);
  };
  for (const Syntax& command : commands) {
    const bool is_window = command.command.empty();
    if (!is_window) {
      add(before_any,
          text("-a {} -d {}", command.command, quoted_word(first_sentence(command.help))));
    }
    const std::string within =
        is_window ? before_any : "__fish_seen_subcommand_from " + command.command;
    add(within, offer(command.arguments));
    for (const Syntax::Flag& flag : command.flags) {
      const bool is_long = flag.name.starts_with("--");
      add(within, text("{} {} -d {}{}", is_long ? "-l" : "-s", flag.name.substr(is_long ? 2 : 1),
                       quoted_word(first_sentence(flag.help)),
                       flag.takes_value ? " -r " + offer(flag.values) : ""));
    }
  }
  return script;
}

Json run_completion(const Invocation& invocation) {
  const std::string shell = join(invocation.names, " ");
  if (shell == "bash") return bash_script(command_syntax());
  if (shell == "fish") return fish_script(command_syntax());
  if (shell == "zsh") return zsh_script(command_syntax());
  throw UsageError("Name one shell: bash, fish or zsh.");
}

}  // namespace

Command completion_command() {
  return {.name = "completion",
          .help = "Print a tab-completion script for bash, fish or zsh.",
          .example = "completion bash",
          .arguments = Command::Arguments::names,
          .names = {"bash", "fish", "zsh"},
          .run = run_completion,
          .describe = [](const Json& script) { return script.get<std::string>(); }};
}

}  // namespace corpuscle::app
