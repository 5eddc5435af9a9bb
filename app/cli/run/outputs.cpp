#include "app/cli/run/outputs.hpp"

#include <algorithm>
#include <filesystem>

#include "base/strings.hpp"
#include "io/formats.hpp"
#include "io/toml/edit_text.hpp"

namespace corpuscle::app {
namespace {

int64_t interval(const Invocation& invocation, std::string_view flag, int64_t otherwise) {
  const Value* value = invocation.flag(flag);
  return value == nullptr ? otherwise : std::get<int64_t>(*value);
}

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

Parameters RunOutputs::flags() {
  const auto steps = [](std::string name, Value initial, std::string help) {
    return Parameter{.name = std::move(name),
                     .control = Control::integer,
                     .initial = std::move(initial),
                     .help = std::move(help),
                     .allowed = {.low = 1}};
  };
  return {steps("every", "",
                "Save the state at every multiple of this step: all in one trajectory, or each "
                "under a name like NAME_000100.hdf5."),
          {.name = "log",
           .control = Control::text,
           .initial = "",
           .help = "A table of the observables (.csv). A resumed run continues it."},
          steps("log_every", int64_t{1}, "The steps between rows of the log."),
          {.name = "checkpoint",
           .control = Control::text,
           .initial = "",
           .help = "Where to save a checkpoint (.ckpt) at the end, or when the run is stopped."},
          steps("checkpoint_every", "", "Also save the checkpoint at every multiple of this step."),
          {.name = "rdf",
           .control = Control::text,
           .initial = "",
           .help = "Where to save the mean g(r) of molecular dynamics (.csv)."}};
}

void RunOutputs::check(const Invocation& invocation, const pipeline::SourceKind& kind,
                       const Settings& settings) {
  const std::pair<std::string, std::string> files[] = {
      {invocation.output,
       kind.simulation->trajectory_extensions + " " + kind.simulation->snapshot_extensions},
      {invocation.word("log").value_or(""), "csv"},
      {invocation.word("checkpoint").value_or(""), std::string(io::checkpoint_extension)},
      {invocation.word("rdf").value_or(""), "csv"}};
  const char* intervals[] = {"every", "log_every", "checkpoint_every", ""};
  const char* names[] = {"-o", "--log", "--checkpoint", "--rdf"};
  const auto whole = [](const std::string& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path));
  };
  for (const auto& [a, b] : {std::pair(0, 1), {0, 3}, {1, 3}}) {
    if (!files[a].first.empty() && !files[b].first.empty() &&
        whole(files[a].first) == whole(files[b].first))
      throw UsageError(text("{} and {} need different files.", names[a], names[b]));
  }
  const auto start = note_in<FileStamp>(resumed_notes(settings), input_note());
  for (size_t i = 0; i < std::size(files); ++i) {
    const auto& [path, extensions] = files[i];
    if (path.empty()) {
      if (invocation.flag(intervals[i]) != nullptr)
        throw UsageError(text("{} needs {}.", Parameter{intervals[i]}.flag(), names[i]));
      continue;
    }
    Invocation{.output = path}.expect_extension(extensions);
    const io::OutputFile can_be_written(path);
    spare_start(settings, start, path);
  }

  if (invocation.flag("every") == nullptr || is_trajectory(invocation.output, kind)) return;
  for (const auto& [step, path] : snapshots_of(invocation.output))
    spare_start(settings, std::nullopt, path);
}

RunOutputs::RunOutputs(const Invocation& invocation, pipeline::Simulation& simulation,
                       const pipeline::SourceKind& kind, const Settings& settings,
                       const Settings& stated)
    : simulation_(simulation),
      kind_(kind),
      settings_(settings),
      output_(invocation.output),
      checkpoint_path_(invocation.word("checkpoint").value_or("")),
      curve_path_(invocation.word("rdf").value_or("")),
      every_(interval(invocation, "every", 0)),
      log_every_(invocation.flag("log") == nullptr ? 0 : interval(invocation, "log_every", 1)),
      checkpoint_every_(interval(invocation, "checkpoint_every", 0)),
      first_step_(simulation.step()),
      notes_(resumed_notes(settings)) {
  if (!curve_path_.empty() && simulation.curve().title.empty())
    throw UsageError(text("--rdf is no flag of {}.", kind.name));
  const io::Checkpoint* resumed = notes_.path.empty() ? nullptr : &notes_;
  std::error_code absent;
  const bool advances_checkpoint =
      std::filesystem::equivalent(notes_.path, checkpoint_path_, absent);
  std::vector<pipeline::SettingChange> changes;
  if (resumed != nullptr) {
    std::erase_if(notes_.arrays,
                  [](const auto& note) { return pipeline::is_plot_note(note.first); });
    changes = pipeline::setting_changes(
        assigned(Settings(kind.parameters), io::edit_from_text(notes_.settings).values), stated,
        first_step_);
    own_files_.insert(curve_path_);
    if (advances_checkpoint) own_files_.insert(checkpoint_path_);
  }
  // Every refusal comes before any file is changed.
  if (const auto path = invocation.word("log"); path && !path->empty())
    log_.emplace(*path, simulation, settings, resumed);
  if (every_ > 0)
    states_ =
        (is_trajectory(output_, kind) ? run_trajectory : run_series)(output_, simulation, resumed);
  std::vector<std::string> paths = states_ ? states_->earlier_files() : std::vector{output_};
  paths.insert(paths.end(), {checkpoint_path_, curve_path_, log_ ? log_->path() : ""});
  backups_.emplace(paths, resumed != nullptr && !advances_checkpoint);
  if (log_) log_->open(*backups_, changes);
  if (states_) states_->open(*backups_);
  backups_->report();
  const std::vector<std::string>& input = settings.words("input");
  if (!notes_.arrays.contains(input_note()))
    notes_.put(input_note(), std::vector{input.empty() ? FileStamp() : FileStamp::of(input[0])});
}

int64_t RunOutputs::steps_to_next() const {
  int64_t steps = INT64_MAX;
  for (const int64_t each : {every_, log_every_, checkpoint_every_}) {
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
  if (!checkpoint_path_.empty() && checkpoint_step_ != simulation_.step() &&
      save_checkpoint_as(checkpoint_path_))
    checkpoint_step_ = simulation_.step();
  if (!curve_path_.empty())
    attempt([&] {
      save(curve_path_, [&](io::OutputFile& file) { simulation_.curve().write_csv(file); });
    });
}

void RunOutputs::write_due() {
  if (log_ && is_due(log_every_)) attempt([&] { log_->add_row(); });
  if (is_due(every_)) attempt([&] { list(states_->add_state()); });
  if (is_due(checkpoint_every_) && simulation_.step() > first_step_) save_progress();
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
    } else if (!output_.empty()) {
      save(output_, [&](io::OutputFile& file) { simulation_.write(file); });
    }
  });
  is_finished_ = true;
  backups_->report();
  throw_failures();
}

std::string RunOutputs::finish_early() {
  if (!is_finished_) save_progress();
  if (checkpoint_step_ != simulation_.step()) {
    checkpoint_path_ = io::unused_path("corpuscle", text(".{}", io::checkpoint_extension));
    if (!save_checkpoint_as(checkpoint_path_)) checkpoint_path_.clear();
  }
  backups_->report();
  std::vector<std::string> sentences(failures_.begin(), failures_.end());
  if (!checkpoint_path_.empty())
    sentences.push_back(text("To go on: corpuscle run {} --steps N", checkpoint_path_));
  return join(sentences, " ");
}

}  // namespace corpuscle::app
