#include "molecule/forcefield/lennard_jones.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "molecule/chemistry/elements.hpp"
#include "molecule/chemistry/residues.hpp"
#include "molecule/forcefield/charmm_typing.hpp"

namespace corpuscle::molecule {
namespace {

using Origin = AtomValues::Origin;

std::array<Array<float>, 2> value_columns(const Frame& frame) {
  const NumberColumn* epsilon = frame.column("epsilon");
  const NumberColumn* rmin_half = frame.column("rmin_half");
  if (epsilon == nullptr && rmin_half == nullptr) return {};
  if (epsilon == nullptr || rmin_half == nullptr || epsilon->width != 1 || rmin_half->width != 1) {
    fail(
        "The input must have both of the columns epsilon and rmin_half, each with one number per "
        "atom, or neither of them.");
  }
  return {epsilon->values, rmin_half->values};
}

/// Finds atoms in the user's files: by their place in a listed system, their type, or their name.
class FileTyping {
 public:
  FileTyping(const Topology& topology, const ForceField& files)
      : topology_(topology), files_(files), has_own_types_(has_own_types(topology)) {
    // The listed atoms count as far as their names are the input's, as when water was stripped.
    const TextColumn& names = topology.labels("name");
    for (const auto& [atoms, copies] : files.system) {
      for (size_t i = 0; i < copies * atoms.size(); ++i) {
        if (listed_.size() == topology.count) return;
        const TypedAtom& atom = atoms[i % atoms.size()];
        if (!is_same_name(atom.name, names[listed_.size()])) {
          warning_ = text(
              "The topology lists {} where the input has {}, at index {}. From there on, "
              "atoms are found by their names and not by their order.",
              excerpt(atom.name), excerpt(names[listed_.size()]), listed_.size());
          return;
        }
        listed_.push_back(files.of_type(atom.type).value());
      }
    }
  }

  const std::string& warning() const { return warning_; }

  std::optional<TypedValues> find(size_t atom) const {
    if (files_.types.empty()) return std::nullopt;
    if (atom < listed_.size()) return listed_[atom];
    const std::string& type = topology_.labels("type")[atom];
    if (has_own_types_ && !parse_integer(type))
      return files_.of_type(files_.types.contains(type) ? type : upper_case(type));
    const auto* residue = find_in(files_.residues, upper_case(topology_.labels("resname")[atom]));
    if (residue == nullptr) return std::nullopt;
    const auto named = residue->find(upper_case(topology_.labels("name")[atom]));
    return named == residue->end() ? std::nullopt : files_.of_type(named->second);
  }

 private:
  /// PDB files cut names to four letters, and may put the last of them first.
  static bool is_same_name(const std::string& listed, const std::string& given) {
    const std::string_view cut =
        std::string_view(listed).substr(0, std::max<size_t>(given.size(), 4));
    return same_ignoring_case(cut, given) || (!given.empty() && is_digit(given[0]) &&
                                              same_ignoring_case(cut, given.substr(1) + given[0]));
  }

  const Topology& topology_;
  const ForceField& files_;
  bool has_own_types_;
  std::vector<TypedValues> listed_;
  std::string warning_;
};

std::string describe_atom(const Topology& topology, size_t i, bool with_type) {
  const std::string words(trim(topology.labels("resname")[i] + " " + topology.labels("name")[i]));
  return with_type ? text("{} of type {}", excerpt(words), excerpt(topology.labels("type")[i]))
                   : excerpt(words);
}

std::string summarise(const AtomValues::Account& account) {
  constexpr std::array<std::string_view, 6> sources{
      "from the force field's files", "from the input",           "from CHARMM36 by type",
      "from CHARMM36 by name",        "massless, so without any", "guessed by element"};
  std::vector<std::string> parts;
  for (size_t i = 0; i < sources.size(); ++i) {
    const size_t count = account.atoms[i];
    if (count > 0) parts.push_back(text("{} {}", counted(count, "atom"), sources[i]));
  }
  return text("Lennard-Jones values: {}.", join(parts, "; "));
}

}  // namespace

AtomValues::AtomValues(const Frame& frame, const ForceField& files, const ForceField& built_in)
    : topology_(frame.topology), columns_(value_columns(frame)), has_files_(!files.types.empty()) {
  const Topology& topology = *topology_;
  const FileTyping file_typing(topology, files);
  file_warning_ = file_typing.warning();
  CharmmTyping charmm(topology, built_in);
  const std::span<const float> given_epsilons = columns_[0].host();
  const std::span<const float> given_half_rmins = columns_[1].host();
  const auto find = [&](size_t i) -> std::pair<Origin, TypedValues> {
    if (const auto values = file_typing.find(i)) return {Origin::files, *values};
    if (!given_epsilons.empty()) {
      const LennardJones values{std::abs(given_epsilons[i]), given_half_rmins[i]};
      if (values.is_usable()) return {Origin::input, {values}};
      fail(
          "The atom of index {} has an epsilon of {} and an rmin_half of {}. They may be at most "
          "{:g} and {:g}, and rmin_half cannot be negative.",
          i, given_epsilons[i], given_half_rmins[i], LennardJones::most_epsilon,
          LennardJones::most_rmin_half);
    }
    if (const auto values = charmm.by_type(i)) return {Origin::charmm_type, *values};
    if (const auto values = charmm.by_name(i)) return {Origin::charmm_name, *values};
    if (topology.atomic_number[i] == 0 &&
        is_virtual_site({topology.labels("name")[i], topology.labels("resname")[i]})) {
      return {Origin::virtual_site, {}};
    }
    if (const auto values = charmm.by_element(i)) return {Origin::element, {values->values}};
    return {Origin::none, {}};
  };

  std::vector<float> epsilons(topology.count);
  std::vector<float> half_rmins(topology.count);
  origins_.resize(topology.count);
  const bool has_types = has_own_types(topology);
  for (size_t i = 0; i < topology.count; ++i) {
    const auto [origin, found] = find(i);
    origins_[i] = origin;
    epsilons[i] = found.values.epsilon;
    half_rmins[i] = found.values.rmin_half;
    if (files.pairs.empty()) continue;
    const bool is_stated = has_types && origin != Origin::files;
    types_.push_back(is_stated ? topology.labels("type")[i] : found.type);
  }
  epsilons_ = Array(std::move(epsilons));
  half_rmins_ = Array(std::move(half_rmins));
}

bool AtomValues::suit(const Frame& frame) const {
  const auto is_same = [](const Array<float>& a, const Array<float>& b) {
    return a.host().data() == b.host().data() || std::ranges::equal(a.host(), b.host());
  };
  return frame.topology == topology_ && std::ranges::equal(value_columns(frame), columns_, is_same);
}

AtomValues::Account AtomValues::account_for(std::span<const uint32_t> chosen) const {
  const Topology& topology = *topology_;
  const bool with_types = has_own_types(topology);
  const TextColumn& residue_names = topology.labels("resname");
  const std::vector<ResidueKind> kinds = residue_kinds(residue_names.labels());

  constexpr size_t most_examples = 4;
  Account account;
  std::set<std::string> examples;
  size_t protein_atoms = 0;
  size_t protein_hydrogens = 0;
  for (const uint32_t i : chosen) {
    if (origins_[i] == Origin::none) {
      fail(
          "The atom {} (index {}, element {}) has no Lennard-Jones values. Give a force field that "
          "has them, or leave it out of the selection.",
          describe_atom(topology, i, with_types), i, topology.labels("element")[i]);
    }
    ++account.atoms[static_cast<size_t>(origins_[i])];
    if (origins_[i] == Origin::element && examples.size() < most_examples) {
      examples.insert(describe_atom(topology, i, with_types));
    }
    if (kinds[residue_names.codes()[i]] != ResidueKind::protein) continue;
    ++protein_atoms;
    protein_hydrogens += topology.atomic_number[i] == 1 ? 1 : 0;
  }

  account.summary = summarise(account);
  if (!file_warning_.empty()) account.warnings.push_back(file_warning_);
  if (has_files_ && account.from(Origin::files) == 0) {
    account.warnings.emplace_back(
        "The force field's files match no atom. Atoms are matched by type if the input has atom "
        "types, as a PSF does, and otherwise by the residue and atom names in a topology file.");
  }
  if (!examples.empty()) {
    account.warnings.push_back(
        text("Values were guessed by element for {} of the atoms, such as {}. Give a force field "
             "for better values.",
             with_commas(account.from(Origin::element)),
             join({examples.begin(), examples.end()}, ", ")));
  }
  // Half of a protein's atoms are hydrogens. A united-atom force field allows for those it lacks.
  const bool is_own = account.from(Origin::files) + account.from(Origin::input) == chosen.size();
  if (protein_atoms > 0 &&
      (protein_hydrogens == 0 || (!is_own && 3 * protein_hydrogens < protein_atoms))) {
    account.warnings.push_back(
        text("The protein has {} hydrogens, so its cavities will seem larger than they are.",
             protein_hydrogens == 0 ? "no" : "only some of its"));
  }
  return account;
}

}  // namespace corpuscle::molecule
