#include "jobs/run/outputs.hpp"

#include <algorithm>
#include <filesystem>

#include "base/strings.hpp"
#include "io/formats.hpp"
#include "io/toml/edit_text.hpp"

namespace corpuscle::jobs {
namespace {

bool is_trajectory(const std::string& output, const pipeline::SourceKind& kind) {
  return is_one_of(io::extension_of(output), kind.simulation->trajectory_extensions);
}

/// Each checkpoint of `run` has this note: the stamp of the file that the first run started from.
std::string input_note() {
  return text("{}input", io::note_prefix);
}

/// Its settings and notes, or nothing for a new run.
io::Checkpoint resumed_notes(const Settings& settings) {
  const std::vector<std::string>& resume = settings.words("resume");
  return resume.empty() ? io::Checkpoint()
                        : io::read_checkpoint(io::InputFile(resume[0], Progress()), false);
}

void spare_start(const Settings& settings, const std::optional<FileStamp>& start,
                 const std::string& path) {
  for (const char* name : {"input", "align_to"}) {
    for (const std::string& input : settings.words(name)) {
      if (std::error_code absent; std::filesystem::equivalent(input, path, absent))
        throw UsageError(
            text("The run would replace the input {}. Give its output another name.", path));
    }
  }
  if (std::error_code absent;
      start && std::filesystem::file_size(path, absent) == start->size && start->fits(path))
    throw UsageError(text(
        "The run would replace {}, which it started from. Give its output another name.", path));
}

}  // namespace

void RunOutputs::check(const RunPlan& plan, const pipeline::SourceKind& kind,
                       const Settings& settings) {
  const auto start = note_in<FileStamp>(resumed_notes(settings), input_note());
  std::vector paths{plan.output, plan.log, plan.checkpoint};
  for (const auto& [name, path] : plan.tables) paths.push_back(path);
  for (const std::string& path : paths) {
    if (path.empty()) continue;
    const io::OutputFile can_be_written(path);
    spare_start(settings, start, path);
  }
  if (plan.every == 0 || is_trajectory(plan.output, kind)) return;
  for (const auto& [step, path] : snapshots_of(plan.output))
    spare_start(settings, std::nullopt, path);
}

RunOutputs::RunOutputs(RunPlan plan, pipeline::Simulation& simulation,
                       const pipeline::SourceKind& kind, const Settings& settings,
                       const Settings& stated, Warn say)
    : simulation_(simulation),
      kind_(kind),
      settings_(settings),
      plan_(std::move(plan)),
      say_(std::move(say)),
      first_step_(simulation.step()),
      notes_(resumed_notes(settings)) {
  const io::Checkpoint* resumed = notes_.path.empty() ? nullptr : &notes_;
  std::error_code absent;
  const bool advances_checkpoint =
      std::filesystem::equivalent(notes_.path, plan_.checkpoint, absent);
  std::vector<pipeline::SettingChange> changes;
  if (resumed != nullptr) {
    std::erase_if(notes_.arrays,
                  [](const auto& note) { return pipeline::is_plot_note(note.first); });
    changes = pipeline::setting_changes(
        assigned(Settings(kind.parameters), io::edit_from_text(notes_.settings).values), stated,
        first_step_);
    for (const auto& [name, path] : plan_.tables) own_files_.insert(path);
    if (advances_checkpoint) own_files_.insert(plan_.checkpoint);
  }
  // Every refusal comes before any file is changed.
  if (!plan_.log.empty()) log_.emplace(plan_.log, simulation, settings, resumed);
  if (plan_.every > 0)
    states_ = (is_trajectory(plan_.output, kind) ? run_trajectory : run_series)(
        plan_.output, simulation, resumed);
  std::vector<std::string> paths = states_ ? states_->earlier_files() : std::vector{plan_.output};
  paths.insert(paths.end(), {plan_.checkpoint, plan_.log});
  for (const auto& [name, path] : plan_.tables) paths.push_back(path);
  backups_.emplace(paths, resumed != nullptr && !advances_checkpoint);
  if (log_) log_->open(*backups_, changes);
  if (states_) states_->open(*backups_);
  backups_->report(say_);
  const std::vector<std::string>& input = settings.words("input");
  if (!notes_.arrays.contains(input_note()))
    notes_.put(input_note(), std::vector{input.empty() ? FileStamp() : FileStamp::of(input[0])});
}

int64_t RunOutputs::steps_to_next() const {
  int64_t steps = INT64_MAX;
  for (const int64_t each : {plan_.every, plan_.checkpoint_every}) {
    if (each > 0) steps = std::min(steps, each - simulation_.step() % each);
  }
  return steps;
}

bool RunOutputs::attempt(const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const Error& failure) {
    if (known_failures_.insert(failure.what()).second) failures_.insert(failure.what());
    return false;
  }
}

void RunOutputs::throw_failures() {
  if (failures_.empty()) return;
  const std::string message = join({failures_.begin(), failures_.end()}, " ");
  failures_.clear();
  throw WriteFailure(message);
}

void RunOutputs::list(const std::string& path) {
  if (listed_.insert(path).second) files_.push_back(path);
}

void RunOutputs::save(const std::string& path, const io::FileWriter& write) {
  io::OutputFile file(path);
  write(file);
  own_files_.contains(path) ? file.commit() : backups_->replace_with(file);
  own_files_.insert(path);
  list(path);
}

bool RunOutputs::save_checkpoint_as(const std::string& path) {
  return attempt([&] {
    save(path, [&](io::OutputFile& file) {
      pipeline::save_checkpoint(file, simulation_, kind_, settings_, notes_);
    });
  });
}

void RunOutputs::save_progress() {
  // The checkpoint notes how far the others go, so they reach the disk first.
  if (log_) {
    if (attempt([&] { log_->flush(); })) list(log_->path());
    log_->add_note(notes_);
  }
  if (states_ && attempt([&] { states_->flush(); })) states_->add_note(notes_);
  if (!plan_.checkpoint.empty() && checkpoint_step_ != simulation_.step() &&
      save_checkpoint_as(plan_.checkpoint))
    checkpoint_step_ = simulation_.step();
  for (const auto& table : plan_.tables) {
    attempt([&] {
      save(table.second, [&](io::OutputFile& file) { simulation_.write_table(table.first, file); });
    });
  }
}

void RunOutputs::write_due(std::span<const pipeline::Observables> passed) {
  if (log_) {
    for (const pipeline::Observables& row : passed) attempt([&] { log_->add_row(row); });
    if (is_due(plan_.log_every)) attempt([&] { log_->add_row(); });
  }
  if (is_due(plan_.every)) attempt([&] { list(states_->add_state()); });
  if (is_due(plan_.checkpoint_every) && simulation_.step() > first_step_) save_progress();
  throw_failures();
}

void RunOutputs::finish() {
  // A last row or state between two multiples comes after the checkpoint, so a resumed run drops
  // it.
  save_progress();
  if (log_) {
    attempt([&] {
      log_->add_row();
      log_->flush();
    });
  }
  attempt([&] {
    if (states_) {
      list(states_->add_state());
      states_->flush();
    } else if (!plan_.output.empty()) {
      save(plan_.output, [&](io::OutputFile& file) { simulation_.write(file); });
    }
  });
  is_finished_ = true;
  backups_->report(say_);
  throw_failures();
}

std::string RunOutputs::finish_early() {
  if (!is_finished_) save_progress();
  if (checkpoint_step_ != simulation_.step()) {
    plan_.checkpoint = io::unused_path("corpuscle", text(".{}", io::checkpoint_extension));
    if (!save_checkpoint_as(plan_.checkpoint)) plan_.checkpoint.clear();
  }
  backups_->report(say_);
  std::vector<std::string> sentences(failures_.begin(), failures_.end());
  if (!plan_.checkpoint.empty())
    sentences.push_back(text("To go on: corpuscle run {} --steps N", plan_.checkpoint));
  return join(sentences, " ");
}

}  // namespace corpuscle::jobs
