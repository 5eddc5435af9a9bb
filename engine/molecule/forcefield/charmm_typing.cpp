#include "molecule/forcefield/charmm_typing.hpp"

#include <algorithm>

#include "molecule/chemistry/residues.hpp"

namespace corpuscle::molecule {
namespace {

/// `pairs` is a list of words, in which each key is followed by its value.
std::string_view look_up(std::string_view pairs, std::string_view key) {
  std::vector<std::string_view> words;
  split_words(pairs, words);
  for (size_t i = 0; i < words.size(); i += 2) {
    if (words[i] == key) return words[i + 1];
  }
  return {};
}

constexpr std::string_view ion_types =
    "Li LIT Na SOD Mg MG K POT Ca CAL Rb RUB Cs CES Ba BAR Zn ZN Cd CAD Cl CLA";
constexpr std::string_view element_types =
    "H HA2 C CT2 N NH1 O O P P S S Se S F FGA1 Cl CLGA1 Br BRGA1 I IGR1 Al ALG1 Fe FE Mn ZN Co ZN "
    "Ni ZN Cu ZN He HE Ne NE";

std::string charmm_residue(const std::string& name) {
  const std::string_view amino_acid = standard_amino_acid(name);
  if (amino_acid == "HIS") {
    return is_one_of(name, "HSP HIP HISH HISP")   ? "HSP"
           : is_one_of(name, "HSE HIE HISB HISE") ? "HSE"
                                                  : "HSD";
  }
  if (!amino_acid.empty()) return std::string(amino_acid);
  if (is_one_of(name, "HEM HEC")) return "HEME";
  const size_t base = name.find_first_of("ACGTU");
  if (residue_kind(name) != ResidueKind::nucleic || base == std::string::npos) return name;
  return std::string(look_up("A ADE C CYT G GUA T THY U URA", name.substr(base, 1)));
}

std::string charmm_atom(std::string name, std::string_view residue) {
  std::ranges::replace(name, '*', '\'');
  if (!name.empty() && is_digit(name[0]))
    std::ranges::rotate(name, name.begin() + 1);  // 1HB is HB1
  if (residue == "ILE" && name == "CD1") return "CD";
  const std::string_view other =
      look_up("H HN OP1 O1P OP2 O2P C7 C5M H71 H51 H72 H52 H73 H53", name);
  return other.empty() ? name : std::string(other);
}

}  // namespace

CharmmTyping::CharmmTyping(const Topology& topology, const ForceField& table)
    : topology_(topology), table_(table) {
  const std::vector<std::string>& types = topology.labels("type").labels();
  const auto known =
      std::ranges::count_if(types, [&](const auto& type) { return of_type(type).has_value(); });
  has_charmm_types_ = has_own_types(topology) && 3 * known > 2 * std::ssize(types);
}

std::optional<TypedValues> CharmmTyping::by_type(size_t atom) const {
  return has_charmm_types_ ? of_type(topology_.labels("type")[atom]) : std::nullopt;
}

CharmmTyping::Partner CharmmTyping::partner(size_t atom) {
  if (partners_.empty()) {
    partners_.resize(topology_.count, Partner::none);
    const auto of = [&](uint32_t other) {
      const uint8_t number = topology_.atomic_number[other];
      return number == 7 || number == 8 ? Partner::polar : Partner::other;
    };
    for (const Bond& bond : topology_.bonds()) {
      partners_[bond.first] = of(bond.second);
      partners_[bond.second] = of(bond.first);
    }
  }
  return partners_[atom];
}

std::optional<TypedValues> CharmmTyping::by_name(size_t atom) {
  const std::string& symbol = topology_.labels("element")[atom];
  const std::string given_residue = upper_case(topology_.labels("resname")[atom]);
  const ResidueKind kind = residue_kind(given_residue);
  if (kind == ResidueKind::water) return of_type(look_up("O OT H HT", symbol));
  if (kind == ResidueKind::ion) return of_type(look_up(ion_types, symbol));
  const auto residue = table_.residues.find(charmm_residue(given_residue));
  if (residue == table_.residues.end()) return std::nullopt;
  const std::map<std::string, std::string>& types = residue->second;
  std::string name = charmm_atom(upper_case(topology_.labels("name")[atom]), residue->first);
  if (symbol != "H") {
    if (kind == ResidueKind::protein && is_one_of(name, "OXT OT1 OT2 OC1 OC2 O1 O2"))
      return of_type("OC");
    return types.contains(name) ? of_type(types.at(name)) : std::nullopt;
  }

  // Conventions number a carbon's hydrogens differently, so any of the same stem will do.
  const std::optional<TypedValues> polar = of_type("H");
  const Partner bonded = partner(atom);
  if (bonded == Partner::polar) return polar;
  for (; name.size() >= 2; name.pop_back()) {
    for (auto each = types.lower_bound(name); each != types.end() && each->first.starts_with(name);
         ++each) {
      const auto values = of_type(each->second);
      if (bonded == Partner::none || !values || values->values != polar->values) return values;
    }
  }
  return std::nullopt;
}

std::optional<TypedValues> CharmmTyping::by_element(size_t atom) {
  const std::string& symbol = topology_.labels("element")[atom];
  if (symbol == "H" && partner(atom) == Partner::polar) return of_type("H");
  // CHARMM lacks the heavier noble gases. Xenon is the probe's, and the others are the textbooks'.
  if (symbol == "Ar") return TypedValues{{0.238F, 1.911F}};
  if (symbol == "Kr") return TypedValues{{0.326F, 2.05F}};
  if (symbol == "Xe") return TypedValues{{0.494F, 2.24F}};
  const std::string_view type = look_up(element_types, symbol);
  return of_type(type.empty() ? look_up(ion_types, symbol) : type);
}

}  // namespace corpuscle::molecule
