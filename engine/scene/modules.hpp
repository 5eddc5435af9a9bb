// The modules that give the back ends their methods, and scenes their kinds. Each has a folder of
// its name in engine/ and in cuda/, which define the functions that are declared for it here.
#pragma once

#include "compute/backend.hpp"

#define CORPUSCLE_METHODS(EACH) EACH(molecule) EACH(surface) EACH(ils)
#define CORPUSCLE_MODELS(EACH) EACH(gravity) EACH(tissue) EACH(md)
/// These have files of their names in the folders analysis.
#define CORPUSCLE_MODIFIERS(EACH) EACH(clusters)
#define CORPUSCLE_MODULES(EACH) \
  CORPUSCLE_METHODS(EACH) CORPUSCLE_MODELS(EACH) CORPUSCLE_MODIFIERS(EACH)

namespace corpuscle {

struct ModifierKind;
struct SourceKind;

#define CORPUSCLE_DECLARE_PROVIDERS(name)    \
  void provide_cpu_##name(Backend& backend); \
  void provide_cuda_##name(Backend& backend);
CORPUSCLE_MODULES(CORPUSCLE_DECLARE_PROVIDERS)
CORPUSCLE_DECLARE_PROVIDERS(render)

#define CORPUSCLE_DECLARE_MODEL(name) const SourceKind& name##_source_kind();
CORPUSCLE_MODELS(CORPUSCLE_DECLARE_MODEL)

#define CORPUSCLE_DECLARE_MODIFIER(name) const ModifierKind& name##_modifier_kind();
CORPUSCLE_MODIFIERS(CORPUSCLE_DECLARE_MODIFIER)

}  // namespace corpuscle
