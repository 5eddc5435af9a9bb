#include <charconv>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "io/molecular/structures/pdb_atoms.hpp"

namespace corpuscle::io {
namespace {

constexpr int64_t power(int64_t base, size_t exponent) {
  return exponent == 0 ? 1 : base * power(base, exponent - 1);
}

}  // namespace

std::optional<int64_t> decode_hybrid36(std::string_view word) {
  if (word.size() < 4 || word.size() > 5 || !is_letter(word[0])) return std::nullopt;
  int64_t value = 0;
  if (std::from_chars(word.data(), word.data() + word.size(), value, 36).ptr !=
      word.data() + word.size())
    return std::nullopt;
  const int64_t block = power(36, word.size() - 1);
  return power(10, word.size()) + value + (word[0] >= 'a' ? 16 : -10) * block;
}

std::optional<std::string> encode_hybrid36(int64_t number, int width) {
  if (number <= -power(10, width - 1)) return std::nullopt;
  const int64_t beyond = number - power(10, width);
  if (beyond < 0) return text("{:{}}", number, width);
  const int64_t block = power(36, width - 1);
  if (beyond >= 52 * block) return std::nullopt;
  std::string word(width, ' ');
  std::to_chars(word.data(), word.data() + width, 10 * block + beyond % (26 * block), 36);
  return beyond < 26 * block ? upper_case(word) : word;
}

}  // namespace corpuscle::io
