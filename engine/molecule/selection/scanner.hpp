#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "data/frame.hpp"

namespace corpuscle::molecule::selection {

constexpr std::string_view comparison_words = "eq ne lt le gt ge";

/// A stretch of the selection's text.
struct Token {
  std::string_view text;  ///< without its quotes
  size_t start = 0;
  size_t end = 0;
  char quote = 0;

  bool missing() const { return start == end; }
  /// Whether it is one of these words of the language, in any letter case.
  bool is(std::string_view words) const;
};

/// Every attribute that a selection can name.
std::vector<std::string> keywords_of(const Frame& frame);

/// Reads a selection piece by piece. The parser says which kind of piece it expects, since atoms
/// are named O5', C1* and Na+, while the same signs are operators in arithmetic.
class Scanner {
 public:
  Scanner(std::string_view expression, const Frame& frame);
  /// For the text that a single word stands for, in which no column hides another such word.
  struct Definition {};
  Scanner(std::string_view expression, const Frame& frame, Definition /*mode*/)
      : Scanner(expression, frame) {
    is_definition_ = true;
  }
  bool is_definition() const { return is_definition_; }

  /// A quoted string, or everything up to white space or a bracket.
  Token peek_value();
  /// Letters, digits and underscores.
  Token peek_name();
  void skip(const Token& token) { at_ = token.end; }
  /// Takes a word of the language, or a sign such as "<=", if it comes next.
  bool take(std::string_view word_or_sign);
  std::optional<double> take_number();
  bool at_end();
  /// Whether a comparison's sign comes before the end of the present condition.
  bool comparison_follows() const;

  const Frame& frame() const { return frame_; }
  /// The attribute that a token names, if any: by its own spelling, in lower case, or by an alias.
  std::optional<std::string> attribute(const Token& token) const;
  /// Takes an attribute's name, or throws and suggests one of those or of `other_words`.
  std::string take_attribute(std::string_view other_words = "");
  void note_attribute(const std::string& name) { read_attributes_.insert(name); }
  bool has_read_attribute(const std::string& name) const { return read_attributes_.contains(name); }

  [[noreturn]] void mistake(const Token& token, std::string cause) const;
  /// Points at whatever comes next.
  [[noreturn]] void expected(std::string_view what);

  /// Counts nesting while it lives, so that no selection can exhaust the stack.
  class Level {
   public:
    explicit Level(Scanner& scanner);
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() { --scanner_.depth_; }

   private:
    Scanner& scanner_;
  };

 private:
  void skip_space();

  std::string_view expression_;
  const Frame& frame_;
  std::shared_ptr<const std::vector<std::string>>
      attributes_;  ///< shared, since a copy looks ahead
  std::set<std::string> read_attributes_;
  bool is_definition_ = false;
  size_t at_ = 0;
  int depth_ = 0;
};

}  // namespace corpuscle::molecule::selection
