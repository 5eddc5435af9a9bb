#include "molecule/selection/conditions.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include "base/strings.hpp"
#include "molecule/attributes.hpp"
#include "molecule/chemistry/backbone.hpp"
#include "molecule/chemistry/residues.hpp"

namespace corpuscle::molecule::selection {
namespace {

Mask where_label(const Frame& frame, const TextColumn& column,
                 const std::function<bool(const std::string&)>& matches) {
  const std::vector<bool> by_code = mapped(column.labels(), matches);
  return where(frame, [&](size_t i) { return by_code[column.codes()[i]]; });
}

template <class Combine>
Condition combination(std::vector<Condition> operands, Combine combine) {
  if (operands.size() == 1) return operands[0];
  const bool varies = std::ranges::any_of(operands, &Condition::varies_by_frame);
  if (varies) std::ranges::transform(operands, operands.begin(), remembered);
  return {[operands = std::move(operands), combine](const Frame& frame) {
            Mask mask = operands[0].evaluate(frame);
            for (size_t i = 1; i < operands.size(); ++i) {
              const Condition& next = operands[i];
              const bool narrows = std::is_same_v<Combine, std::bit_and<>> && next.evaluate_among;
              std::ranges::transform(
                  mask, narrows ? next.evaluate_among(frame, mask) : next.evaluate(frame),
                  mask.begin(), combine);
            }
            return mask;
          },
          varies};
}

}  // namespace

Condition remembered(Condition condition) {
  if (condition.varies_by_frame) return condition;
  return {[evaluate = std::move(condition.evaluate),
           kept = std::make_shared<Mask>()](const Frame& frame) {
    if (kept->empty()) *kept = evaluate(frame);
    return *kept;
  }};
}

Condition negation(Condition operand) {
  const bool varies = operand.varies_by_frame;
  return {[evaluate = std::move(operand.evaluate)](const Frame& frame) {
            Mask mask = evaluate(frame);
            for (uint8_t& each : mask) each ^= 1;
            return mask;
          },
          varies};
}

Condition all_of(std::vector<Condition> operands) {
  return combination(std::move(operands), std::bit_and<>());
}

Condition any_of(std::vector<Condition> operands) {
  return combination(std::move(operands), std::bit_or<>());
}

Condition label_matches(const std::string& attribute,
                        std::function<bool(const std::string&)> matches) {
  return {[attribute, matches = std::move(matches)](const Frame& frame) {
            return where_label(frame, *find_labels(frame, attribute), matches);
          },
          is_one_of(attribute, derived_from_positions)};
}

Condition labels_compare(const std::string& first, const std::string& second,
                         std::function<bool(const std::string&, const std::string&)> holds) {
  return {[first, second, holds = std::move(holds)](const Frame& frame) {
            const auto left = find_labels(frame, first);
            const auto right = find_labels(frame, second);
            return where(frame, [&](size_t i) { return holds((*left)[i], (*right)[i]); });
          },
          is_one_of(first, derived_from_positions) || is_one_of(second, derived_from_positions)};
}

Condition in_sequence(std::vector<std::regex> patterns) {
  return {[patterns = std::move(patterns)](const Frame& frame) {
    const Topology& topology = *frame.topology;
    const std::vector<Monomer> monomers = find_monomers(topology);
    std::string letters;
    for (const Monomer& each : monomers)
      letters += residue_letter(topology.labels("resname")[each.trace]);
    std::vector<bool> is_matched(topology.residue_count());
    for (size_t start = 0, chain_end = 0; start < monomers.size(); ++start) {
      while (chain_end <= start ||
             (chain_end < monomers.size() && !monomers[chain_end].starts_chain))
        ++chain_end;
      const size_t end = std::min(chain_end, start + longest_pattern);
      using namespace std::regex_constants;
      const auto flags = match_continuous |
                         (monomers[start].starts_chain ? match_default : match_not_bol) |
                         (end == chain_end ? match_default : match_not_eol);
      for (const std::regex& pattern : patterns) {
        std::cmatch match;
        if (!std::regex_search(letters.c_str() + start, letters.c_str() + end, match, pattern,
                               flags))
          continue;
        for (size_t k = 0; std::cmp_less(k, match.length()); ++k)
          is_matched[topology.residue[monomers[start + k].trace]] = true;
      }
    }
    return where(frame, [&](size_t i) { return is_matched[topology.residue[i]]; });
  }};
}

Condition number_in(const Frame& frame, const std::string& attribute,
                    std::vector<Interval> intervals) {
  // Sorted, and with each end raised to the highest so far, a list of any length is one search.
  std::ranges::sort(intervals, {}, &Interval::low);
  double highest = -HUGE_VAL;
  for (Interval& interval : intervals) {
    highest = std::max(highest, as_stored(interval.high));
    interval = {as_stored(interval.low), highest};
  }
  return {[attribute, intervals = std::move(intervals)](const Frame& now) {
            const std::vector<double> values = find_numbers(now, attribute);
            return where(now, [&](size_t i) {
              const double value = as_stored(values[i]);
              const auto above = std::ranges::upper_bound(intervals, value, {}, &Interval::low);
              return above != intervals.begin() && value <= std::prev(above)->high;
            });
          },
          varies_by_frame(frame, attribute)};
}

Condition same_as(const Frame& frame, const std::string& attribute, Condition operand) {
  const bool varies = operand.varies_by_frame || varies_by_frame(frame, attribute);
  return {[attribute, evaluate = std::move(operand.evaluate)](const Frame& now) {
            const auto labels =
                now.column(attribute) == nullptr ? find_labels(now, attribute) : nullptr;
            const std::vector<double> values =
                labels != nullptr
                    ? std::vector<double>(labels->codes().begin(), labels->codes().end())
                    : find_numbers(now, attribute);
            const Mask examples = evaluate(now);
            std::vector<double> wanted;
            for (size_t i = 0; i < examples.size(); ++i) {
              const bool is_new = wanted.empty() || wanted.back() != values[i];
              if (examples[i] != 0 && is_new && !std::isnan(values[i])) wanted.push_back(values[i]);
            }
            std::ranges::sort(wanted);
            return where(now, [&](size_t i) {
              return !std::isnan(values[i]) && std::ranges::binary_search(wanted, values[i]);
            });
          },
          varies};
}

double as_stored(double number) {
  return number == std::trunc(number) ? number : static_cast<float>(number);
}

}  // namespace corpuscle::molecule::selection
