#include <algorithm>
#include <cmath>
#include <span>

#include "base/strings.hpp"
#include "molecule/attributes.hpp"
#include "molecule/selection/conditions.hpp"
#include "molecule/selection/parser.hpp"

namespace corpuscle::molecule::selection {
namespace {

using Numbers = std::vector<double>;

struct Quantity {
  std::function<Numbers(const Frame&)> evaluate;
  bool varies_by_frame = false;
  std::string attribute;  ///< Its name, if the quantity is a single attribute.
  std::optional<double> constant;
};

struct Operator {
  std::string_view sign;
  double (*apply)(double, double);
};

constexpr Operator sums[] = {{"+", [](double a, double b) { return a + b; }},
                             {"-", [](double a, double b) { return a - b; }}};
constexpr Operator products[] = {{"*", [](double a, double b) { return a * b; }},
                                 {"/", [](double a, double b) { return a / b; }},
                                 {"%", [](double a, double b) { return std::fmod(a, b); }}};
constexpr Operator powers[] = {{"**", [](double a, double b) { return std::pow(a, b); }},
                               {"^", [](double a, double b) { return std::pow(a, b); }}};

template <class Compare>
double compared(double a, double b) {
  return Compare()(as_stored(a), as_stored(b)) ? 1 : 0;
}
constexpr Operator comparisons[] = {
    {"<=", compared<std::less_equal<>>},    {">=", compared<std::greater_equal<>>},
    {"==", compared<std::equal_to<>>},      {"!=", compared<std::not_equal_to<>>},
    {"<", compared<std::less<>>},           {">", compared<std::greater<>>},
    {"=", compared<std::equal_to<>>},       {"le", compared<std::less_equal<>>},
    {"ge", compared<std::greater_equal<>>}, {"eq", compared<std::equal_to<>>},
    {"ne", compared<std::not_equal_to<>>},  {"lt", compared<std::less<>>},
    {"gt", compared<std::greater<>>}};

constexpr std::pair<std::string_view, double (*)(double)> functions[] = {
    {"sqr", [](double x) { return x * x; }},
    {"sqrt", std::sqrt},
    {"abs", std::fabs},
    {"floor", std::floor},
    {"ceil", std::ceil},
    {"sin", std::sin},
    {"cos", std::cos},
    {"tan", std::tan},
    {"asin", std::asin},
    {"acos", std::acos},
    {"atan", std::atan},
    {"sinh", std::sinh},
    {"cosh", std::cosh},
    {"tanh", std::tanh},
    {"exp", std::exp},
    {"log", std::log},
    {"log10", std::log10}};

const Operator* take_operator(Scanner& scanner, std::span<const Operator> operators) {
  for (const Operator& each : operators) {
    if (scanner.take(each.sign)) return &each;
  }
  return nullptr;
}

Quantity applied(double (*function)(double), Quantity operand) {
  const bool varies = operand.varies_by_frame;
  return {[function, evaluate = std::move(operand.evaluate)](const Frame& frame) {
            Numbers values = evaluate(frame);
            std::ranges::transform(values, values.begin(), function);
            return values;
          },
          varies, "", operand.constant ? std::optional(function(*operand.constant)) : std::nullopt};
}

/// Operands with an operator between each two, applied from the left.
Quantity folded(std::vector<Quantity> operands, std::vector<const Operator*> operators) {
  if (operators.empty()) return operands[0];
  const bool varies = std::ranges::any_of(operands, &Quantity::varies_by_frame);
  return {[operands = std::move(operands), operators = std::move(operators)](const Frame& frame) {
            Numbers values = operands[0].evaluate(frame);
            for (size_t i = 0; i < operators.size(); ++i) {
              std::ranges::transform(values, operands[i + 1].evaluate(frame), values.begin(),
                                     operators[i]->apply);
            }
            return values;
          },
          varies};
}

Quantity parse_chain(Scanner& scanner, std::span<const Operator> level,
                     Quantity (*parse_operand)(Scanner&)) {
  std::vector<Quantity> operands{parse_operand(scanner)};
  std::vector<const Operator*> operators;
  while (const Operator* found = take_operator(scanner, level)) {
    operators.push_back(found);
    operands.push_back(parse_operand(scanner));
  }
  return folded(std::move(operands), std::move(operators));
}

Quantity parse_sum(Scanner& scanner);

Quantity parse_bracketed(Scanner& scanner) {
  Quantity inner = parse_sum(scanner);
  if (!scanner.take(")")) scanner.expected("a closing bracket");
  return inner;
}

Quantity parse_atom(Scanner& scanner) {
  if (const auto number = scanner.take_number()) {
    return {[value = *number](const Frame& frame) { return Numbers(frame.count(), value); }, false,
            "", number};
  }
  if (scanner.take("(")) return parse_bracketed(scanner);
  for (const auto& [name, function] : functions) {
    if (!scanner.take(name)) continue;
    if (!scanner.take("(")) scanner.expected("an opening bracket");
    return applied(function, parse_bracketed(scanner));
  }
  const Token token = scanner.peek_name();
  if (token.missing() || token.is("and or")) scanner.expected("a number");
  const std::string name = scanner.take_attribute();
  if (find_text(scanner.frame(), name) != nullptr || is_one_of(name, "residuetype backbonetype")) {
    scanner.mistake(token, text("{} is text, so it cannot be used in arithmetic.", name));
  }
  return {[name](const Frame& frame) { return find_numbers(frame, name); },
          varies_by_frame(scanner.frame(), name), name};
}

Quantity parse_signed(Scanner& scanner) {
  const Scanner::Level level(scanner);
  if (scanner.take("-")) return applied([](double x) { return -x; }, parse_signed(scanner));
  scanner.take("+");
  Quantity base = parse_atom(scanner);
  const Operator* power = take_operator(scanner, powers);
  return power == nullptr ? base : folded({base, parse_signed(scanner)}, {power});
}

Quantity parse_product(Scanner& scanner) {
  return parse_chain(scanner, products, parse_signed);
}
Quantity parse_sum(Scanner& scanner) {
  return parse_chain(scanner, sums, parse_product);
}

/// Where an attribute is compared with a constant, the values that pass are an interval.
Condition with_kernel(const Condition& link, const Frame& frame, const Quantity& left,
                      const Operator& comparison, const Quantity& right) {
  const Quantity& fixed = left.constant ? left : right;
  const Quantity& other = left.constant ? right : left;
  if (!fixed.constant || other.attribute.empty() || !std::isfinite(*fixed.constant)) return link;
  const auto passes = [&](double value) {
    return (left.constant ? comparison.apply(0, value) : comparison.apply(value, 0)) != 0;
  };
  if (passes(-1) && passes(1)) return link;
  const double at = as_stored(*fixed.constant);
  const auto end = [&](double way) {
    return passes(way) ? way * HUGE_VAL : passes(0) ? at : std::nextafter(at, -way * HUGE_VAL);
  };
  return with_interval_kernel(link, frame, other.attribute, {{end(-1), end(1)}});
}

}  // namespace

Formula parse_formula(Scanner& scanner) {
  Quantity sum = parse_sum(scanner);
  if (!scanner.at_end()) scanner.expected("an operator such as + or *");
  return std::move(sum.evaluate);
}

Condition parse_comparison(Scanner& scanner) {
  std::vector<Condition> links;
  Quantity left = parse_sum(scanner);
  while (const Operator* comparison = take_operator(scanner, comparisons)) {
    Quantity right = parse_sum(scanner);
    const Quantity holds = folded({left, right}, {comparison});
    const Condition link{[holds](const Frame& frame) {
                           const Numbers values = holds.evaluate(frame);
                           return Mask(values.begin(), values.end());
                         },
                         holds.varies_by_frame};
    links.push_back(with_kernel(link, scanner.frame(), left, *comparison, right));
    left = std::move(right);
  }
  if (links.empty()) scanner.expected("a comparison such as < or ==");
  return all_of(std::move(links));
}

}  // namespace corpuscle::molecule::selection
