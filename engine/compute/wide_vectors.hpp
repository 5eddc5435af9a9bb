#pragma once

/// Compiles a function a second time with wider vectors, for the processors that have them.
/// Clang leaves out the inline functions that such a copy calls, so it compiles only one.
#if defined(__x86_64__) && !defined(__clang__)
#define CORPUSCLE_WIDE_VECTORS __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define CORPUSCLE_WIDE_VECTORS
#endif
