#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/frame.hpp"

namespace corpuscle::selection {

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

/// Reads a selection piece by piece. The parser says which kind of piece it expects, since atoms
/// are named O5', C1* and Na+, while the same signs are operators in arithmetic.
class Scanner {
 public:
  Scanner(std::string_view expression, const Frame& frame);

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
  bool has_read_attribute(std::string_view name) const;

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
  std::vector<std::string> attributes_;
  std::vector<std::string> read_attributes_;
  size_t at_ = 0;
  int depth_ = 0;
};

}  // namespace corpuscle::selection
