#include <algorithm>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "molecule/attributes.hpp"
#include "molecule/selection.hpp"
#include "molecule/selection/parser.hpp"
#include "molecule/selection/scanner.hpp"

namespace corpuscle::molecule {
namespace {

std::vector<std::string> words_after(std::string before, const Frame& frame) {
  std::ranges::replace(before, '(', ' ');
  std::vector<std::string_view> words;
  split_words(before, words);
  const std::string last = words.empty() ? "" : lower_case(words.back());
  if (words.size() > 1 && words[words.size() - 2] == "same") return {"as"};
  if (words.size() > 1 && words[words.size() - 2].ends_with("within")) return {"of"};
  if (last.empty() || is_one_of(last, "and or not of as from same")) {
    std::vector<std::string> all;
    const auto add = [&](const std::vector<std::string>& more) {
      all.insert(all.end(), more.begin(), more.end());
    };
    if (last != "same")
      add(split(text("{} not within same exwithin pbwithin", selection::reserved_words), ' '));
    add(selection::keywords_of(frame));
    if (last != "same") add(selection::single_words());
    if (last != "same") add(split(selection::prefix_words, ' '));
    return all;
  }
  std::vector<std::string> all;
  for (auto word = words.rbegin();
       word != words.rend() && !word->ends_with(')') && !is_one_of(*word, "and or of as"); ++word) {
    if (const TextColumn* column = find_text(frame, *word)) all = column->labels();
  }
  const std::vector<std::string> numbers = number_attributes(frame);
  if (find_text(frame, last) == nullptr && !contains(numbers, last) && !last.ends_with("within"))
    all.insert(all.end(), {"and", "or"});
  return all;
}

}  // namespace

Completion complete_selection(std::string_view typed, const Frame& frame) {
  constexpr size_t most = 12;
  Completion completion{typed.find_last_of(" ()") + 1};
  const std::string_view begun = typed.substr(completion.start);
  for (const std::string& word :
       words_after(std::string(typed.substr(0, completion.start)), frame)) {
    if (completion.words.size() < most && !word.empty() && word != begun &&
        same_ignoring_case(word.substr(0, begun.size()), begun) &&
        !contains(completion.words, word))
      completion.words.push_back(word);
  }
  return completion;
}

}  // namespace corpuscle::molecule
