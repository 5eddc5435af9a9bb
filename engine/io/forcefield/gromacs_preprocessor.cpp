#include "io/forcefield/gromacs_preprocessor.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "base/ranges.hpp"
#include "base/strings.hpp"

namespace corpuscle::io {
namespace {

namespace fs = std::filesystem;

constexpr size_t deepest_includes = 32;
constexpr size_t most_files = 10'000;

/// The next statement, without its comment. A line that ends in a backslash runs on in the next.
std::optional<std::string> next_statement(LineReader& lines) {
  std::string statement;
  while (const auto line = lines.next()) {
    statement += trim(line->substr(0, line->find(';')));
    if (!statement.ends_with('\\')) return statement;
    statement.back() = ' ';
  }
  return statement.empty() ? std::nullopt : std::optional(statement);
}

bool all_hold(const std::vector<bool>& conditions) {
  return conditions.empty() || !contains(conditions, false);
}

}  // namespace

void GromacsPreprocessor::read(const std::string& path) {
  const InputFile file(path, progress_);
  LineReader lines(file);
  open_paths_.push_back(path);
  ++files_read_;
  std::vector<bool> conditions;
  std::vector<std::string_view> words;
  while (const auto statement = next_statement(lines)) {
    progress_.check();
    if (statement->starts_with("%VERSION")) {
      fail("{}: this is an Amber topology. Open it as an input, and its values are used.", path);
    }
    if (statement->starts_with('#')) {
      obey(trim(std::string_view(*statement).substr(1)), lines, conditions);
    } else if (all_hold(conditions)) {
      split_words(*statement, words);
      std::string expanded;
      for (const std::string_view word : words) {
        const auto* macro = find_in(macros_, word);
        expanded.append(macro == nullptr ? word : *macro).push_back(' ');
      }
      split_words(expanded, words);
      if (!words.empty()) take_(words, lines);
    }
  }
  if (!conditions.empty()) lines.refuse("the file ends before the #endif of an #ifdef.");
  open_paths_.pop_back();
}

void GromacsPreprocessor::obey(std::string_view line, const LineReader& lines,
                               std::vector<bool>& conditions) {
  const auto take_word = [&] {
    const std::string_view word = line.substr(0, line.find_first_of(" \t\"<"));
    line = trim(line.substr(word.size()));
    return std::string(word);
  };
  const std::string directive = take_word();
  if (is_one_of(directive, "ifdef ifndef")) {
    conditions.push_back(macros_.contains(take_word()) == (directive == "ifdef"));
  } else if (is_one_of(directive, "else endif")) {
    if (conditions.empty()) lines.refuse("#{} has no #ifdef before it.", directive);
    conditions.back().flip();
    if (directive == "endif") conditions.pop_back();
  } else if (!all_hold(conditions)) {
    return;
  } else if (directive == "define") {
    const std::string name = take_word();
    macros_[name] = line;
  } else if (directive == "undef") {
    macros_.erase(take_word());
  } else if (directive == "include") {
    read(find_included(line, lines));
  } else {
    lines.refuse("GROMACS has no directive {}. Comments start with a semicolon.",
                 excerpt(text("#{}", directive)));
  }
}

std::string GromacsPreprocessor::find_included(std::string_view name,
                                               const LineReader& lines) const {
  if (name.size() < 3 || (!name.ends_with('"') && !name.ends_with('>'))) {
    lines.refuse("#include needs a file's name in quotes.");
  }
  if (open_paths_.size() >= deepest_includes || files_read_ >= most_files) {
    lines.refuse("files include each other more than {} deep or {} times. Does one include itself?",
                 deepest_includes, with_commas(most_files));
  }
  name = name.substr(1, name.size() - 2);
  std::vector<fs::path> folders{fs::path(open_paths_.back()).parent_path(),
                                fs::path(open_paths_.front()).parent_path()};
  if (const char* library = std::getenv("GMXLIB")) {
    for (const std::string& folder : split(library, ':')) folders.emplace_back(folder);
  }
  if (const char* data = std::getenv("GMXDATA")) folders.push_back(fs::path(data) / "top");
  for (const fs::path& folder : folders) {
    if (std::error_code ignored; fs::exists(folder / name, ignored)) return folder / name;
  }
  lines.refuse(
      "it includes {}, which is not in the same folder. Set GMXLIB to the folder that holds the "
      "force field, or use the whole topology that 'gmx grompp -pp' writes.",
      excerpt(name));
}

}  // namespace corpuscle::io
