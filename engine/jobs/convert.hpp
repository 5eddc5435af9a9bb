#pragma once

#include "jobs/frames.hpp"

namespace corpuscle::jobs {

/// Saves the atoms of a selection in the format of the file's extension. Gives the most in any
/// frame.
size_t convert_frames(const Job& job, const pipeline::ModifierChain& chain,
                      const std::string& selection, io::OutputFile& file);

}  // namespace corpuscle::jobs
