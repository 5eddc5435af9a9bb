#include <algorithm>

#include "base/strings.hpp"
#include "io/molecular/structures/cif.hpp"

namespace corpuscle::io {
namespace {

class Tokens {
 public:
  enum class Kind { end, block, loop, name, value };

  explicit Tokens(LineReader& lines) : lines_(lines) { advance(); }

  Kind kind() const { return kind_; }
  std::string_view word() const { return word_; }

  void advance() {
    kind_ = Kind::value;
    for (rest_ = trim(rest_); rest_.empty() || rest_[0] == '#'; rest_ = trim(rest_)) {
      const auto line = lines_.next();
      if (!line) {
        kind_ = Kind::end;
        return;
      }
      rest_ = *line;
      if (rest_.starts_with(';')) return take_text_field();
    }
    if (rest_[0] == '\'' || rest_[0] == '"') return take_quoted();
    word_ = rest_.substr(0, std::ranges::find_if(rest_, is_space) - rest_.begin());
    rest_.remove_prefix(word_.size());
    if (word_[0] == '_') kind_ = Kind::name;
    if (word_.size() > 4 && word_[4] == '_') {
      if (same_ignoring_case(word_, "loop_")) kind_ = Kind::loop;
      if (same_ignoring_case(word_.substr(0, 5), "data_")) kind_ = Kind::block;
    }
    if (word_ == "?" || word_ == ".") word_ = "";
  }

 private:
  /// A quote ends its text only before white space, so that O5' needs no escape.
  void take_quoted() {
    size_t end = 0;
    do {
      end = rest_.find(rest_[0], end + 1);
      if (end == std::string_view::npos) lines_.refuse("a quotation is not closed.");
    } while (end + 1 < rest_.size() && !is_space(rest_[end + 1]));
    word_ = rest_.substr(1, end - 1);
    rest_.remove_prefix(end + 1);
  }

  void take_text_field() {
    field_ = rest_.substr(1);
    while (true) {
      const auto line = lines_.next();
      if (!line) lines_.refuse("the file ends within a text that starts with a semicolon.");
      rest_ = *line;
      if (rest_.starts_with(';')) break;
      field_ += rest_;
    }
    rest_.remove_prefix(1);
    word_ = trim(field_);
  }

  LineReader& lines_;
  std::string_view rest_;
  std::string_view word_;
  std::string field_;
  Kind kind_ = Kind::end;
};

}  // namespace

std::optional<size_t> CifRow::place_of(std::string_view wanted) const {
  for (const std::string& name : split(wanted, ' ')) {
    if (const auto found = std::ranges::find(names, name); found != names.end())
      return found - names.begin();
  }
  return std::nullopt;
}

void read_cif(LineReader& lines, const std::function<void(const CifRow&)>& visit) {
  using Kind = Tokens::Kind;
  Tokens tokens(lines);
  const auto category = [&] {
    return lower_case(tokens.word().substr(1, tokens.word().find('.') - 1));
  };
  while (tokens.kind() == Kind::value) tokens.advance();
  if (tokens.kind() == Kind::block) tokens.advance();
  while (tokens.kind() == Kind::loop || tokens.kind() == Kind::name) {
    const bool is_loop = tokens.kind() == Kind::loop;
    if (is_loop) tokens.advance();
    if (tokens.kind() != Kind::name) lines.refuse("a loop names no columns.");
    CifRow row{category()};
    while (tokens.kind() == Kind::name && (is_loop || category() == row.category)) {
      row.names.push_back(lower_case(tokens.word().substr(tokens.word().find('.') + 1)));
      tokens.advance();
      if (!is_loop && tokens.kind() != Kind::value)
        lines.refuse("the item {} has no value.", excerpt(row.names.back()));
      row.values.emplace_back(is_loop ? "" : tokens.word());
      if (!is_loop) tokens.advance();
    }
    if (!is_loop) visit(row);
    for (size_t column = 0; is_loop && (column > 0 || tokens.kind() == Kind::value);
         tokens.advance()) {
      if (tokens.kind() != Kind::value)
        lines.refuse("the last row of {} has {} of its {} values.", excerpt(row.category), column,
                     row.names.size());
      row.values[column] = tokens.word();
      column = (column + 1) % row.names.size();
      if (column == 0) visit(row);
    }
  }
  if (tokens.kind() == Kind::value)
    lines.refuse("the value {} belongs to no item. Put quotes around a value that has spaces.",
                 excerpt(tokens.word()));
}

}  // namespace corpuscle::io
