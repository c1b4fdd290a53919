#include "io/files.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <map>
#include <random>
#include <set>

#include <fmt/format.h>

#include "base/messages.hpp"
#include "io/file_names.hpp"
#include "io/folder_lock.hpp"
#include "io/interrupts.hpp"
#include "io/paths.hpp"
#include "io/system_headers.hpp"
#include "io/text.hpp"

namespace sinew {
namespace fs = std::filesystem;
namespace {

std::string unused_name() {
    std::random_device entropy;
    return fmt::format("sinew-{:08x}{:08x}", entropy(), entropy());
}

std::string last_system_error() {
    return std::generic_category().message(errno);
}

Error cannot_read(const fs::path& path, const std::string& reason) {
    return {ErrorCode::cannot_read,
            "cannot read it: " + reason,
            "Check the path and its permissions.",
            {},
            path};
}

Error cannot_write(const fs::path& path, const std::string& reason) {
    return {ErrorCode::cannot_write,
            "cannot write it: " + reason,
            "Check that its folder may be written to and has room.",
            {},
            path};
}

/// Renaming over a file would succeed, and this is how Perforce marks one that is not checked out.
void require_writable(const fs::path& path) {
    std::error_code missing;
    const fs::file_status status = fs::status(path, missing);
    if (missing || (status.permissions() & fs::perms::owner_write) != fs::perms::none) return;
    throw Error(ErrorCode::cannot_write, "it is read-only",
                "Check it out of version control, make it writable, or choose another output.", {},
                path);
}

/// What tells an output from the others. Throws `Error` if the system does not allow its name.
std::string checked_name(const fs::path& path) {
#ifdef _WIN32
    const std::string whole = path_text(absolute_path(path));
    // The name of a device, such as `nul`, becomes a path that starts so.
    if (path_text(path.filename()).find_first_of("<>:\"|?*") != std::string::npos ||
        whole.starts_with(R"(\\.\)")) {
        throw Error(ErrorCode::usage, "Windows does not allow this name",
                    R"(Choose one without < > : " | ? or *, and not that of a device.)", {}, path);
    }
    return folded_name(whole);
#else
    return absolute_path(path).lexically_normal();
#endif
}

bool is_among(const fs::path& path, std::span<const fs::path> others) {
    return std::ranges::any_of(others,
                               [&](const fs::path& other) { return is_same_file(path, other); });
}

/// Files are written under temporary names and renamed into place only when all are whole. Unless
/// `commit` finishes, destruction puts back what was there.
class Transaction {
public:
    Transaction() = default;
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;

    ~Transaction() {
        std::error_code ignored;
        for (const Step& step : steps_) {
            std::error_code failure;
            if (!committed_ && step.is_changed) {
                if (step.backup.empty()) fs::remove(step.target, ignored);
                if (!step.backup.empty()) fs::rename(step.backup, step.target, failure);
            }
            if (!step.backup.empty() && !failure) fs::remove(step.backup, ignored);
            if (!step.staged.empty()) fs::remove(step.staged, ignored);
        }
        if (committed_) return;
        for (; !new_folders_.empty(); new_folders_.pop_back())
            fs::remove(new_folders_.back(), ignored);
    }

    void make_folder(const fs::path& folder) {
        std::error_code failure;
        const fs::file_status status = fs::status(folder, failure);
        if (folder.empty() || fs::is_directory(status)) return;
        if (fs::exists(status))
            throw cannot_write(folder, "something other than a folder has that name");
        if (folder.has_relative_path()) make_folder(folder.parent_path());
        if (fs::create_directory(folder, failure)) new_folders_.push_back(folder);
        if (failure) throw cannot_write(folder, failure.message());
    }

    void stage(const OutputFile& file) {
        // What is replaced keeps its permissions, and a link to it stays a link.
        std::error_code missing;
        const fs::file_status before = fs::status(file.path, missing);
        const bool is_link = !missing && fs::is_symlink(file.path);
        const fs::path target = is_link ? fs::canonical(file.path) : file.path;
        require_writable(target);
        make_folder(target.parent_path());
        steps_.push_back({target, temporary_name(target)});
        std::ofstream stream(steps_.back().staged, std::ios::binary);
        stream.write(reinterpret_cast<const char*>(file.bytes.data()),
                     static_cast<std::streamsize>(file.bytes.size()));
        if (stream) stream.close();
        if (!stream) throw cannot_write(file.path, last_system_error());
        if (fs::exists(before))
            fs::permissions(steps_.back().staged, before.permissions(), missing);
        if (is_interrupt_waiting()) throw cannot_write(file.path, "it was interrupted");
    }

    void stage_removal(const fs::path& path) {
        require_writable(path);
        steps_.push_back({path});
    }

    void stage_link(const SymbolicLink& link) {
        std::error_code failure;
        if (fs::read_symlink(link.path, failure) == link.target) return;
        make_folder(link.path.parent_path());
        steps_.push_back({link.path, temporary_name(link.path)});
        fs::create_symlink(link.target, steps_.back().staged, failure);
        if (failure) throw cannot_write(link.path, failure.message());
    }

    void commit() {
        for (Step& step : steps_) {
            // The last rename replaces its target in one move, and nothing can fail after it.
            const bool is_last_write = &step == &steps_.back() && !step.staged.empty();
            std::error_code missing;
            if (!is_last_write && fs::exists(step.target, missing)) {
                step.backup = temporary_name(step.target);
                // With a second link, there is no moment in which the name is missing.
                if (!step.staged.empty()) fs::create_hard_link(step.target, step.backup, missing);
                if (step.staged.empty() || missing) move(step, step.target, step.backup);
            }
            if (!step.staged.empty()) move(step, step.staged, step.target);
        }
        committed_ = true;
    }

private:
    struct Step {
        fs::path target;
        fs::path staged;
        fs::path backup;
        bool is_changed = false;
    };

    static void move(Step& step, const fs::path& from, const fs::path& to) {
#ifdef _WIN32
        // A virus scanner or an indexer holds a new file for a moment.
        for (int tries = 20; MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING) == 0;
             Sleep(50)) {
            const DWORD failure = GetLastError();
            if (failure != ERROR_SHARING_VIOLATION && failure != ERROR_ACCESS_DENIED)
                throw cannot_write(step.target,
                                   std::system_category().message(static_cast<int>(failure)));
            if (--tries == 0)
                throw Error(ErrorCode::cannot_write, "another program has it open",
                            "Close it there, or choose another output.", {}, step.target);
        }
#else
        std::error_code failure;
        fs::rename(from, to, failure);
        if (failure) throw cannot_write(step.target, failure.message());
#endif
        step.is_changed = true;
    }

    fs::path temporary_name(const fs::path& target) {
        const fs::path folder = target.has_parent_path() ? target.parent_path() : ".";
        locks_.try_emplace(folder, folder, FolderLock::Use::writing);
        return target.parent_path() / ("." + unused_name() + ".tmp");
    }

    Uninterrupted uninterrupted_;
    std::map<fs::path, FolderLock> locks_;
    std::vector<Step> steps_;
    std::vector<fs::path> new_folders_;
    bool committed_ = false;
};

}  // namespace

void require_file_size(std::uint64_t size, const Limits& limits, const fs::path& path) {
    if (size <= limits.file_bytes) return;
    throw Error(ErrorCode::too_large,
                fmt::format("it has {} bytes, and the limit is {}", size, limits.file_bytes),
                "Export less to each file, or raise the limit with --limit file-bytes=N.", {},
                path);
}

Bytes read_file(const fs::path& path, const Limits& limits) {
    std::error_code failure;
    const fs::file_status status = fs::status(path, failure);
    if (failure && path_text(path.filename()).find('*') != std::string::npos) {
        throw Error(ErrorCode::cannot_read,
                    "cannot read it: no file has this name, and `*` is not expanded",
                    "Name each file, or convert a folder with `sinew batch`.", {}, path);
    }
    if (failure) throw cannot_read(path, failure.message());
    if (fs::is_directory(status)) throw cannot_read(path, "it is a folder");
    if (!fs::is_regular_file(status)) throw cannot_read(path, "it is not a regular file");
    const std::uintmax_t size = fs::file_size(path, failure);
    if (failure) throw cannot_read(path, failure.message());
    require_file_size(size, limits, path);
    if (size > PTRDIFF_MAX) throw std::bad_alloc();  // With 32 bits, it would be cut short.

    std::ifstream stream(path, std::ios::binary);
    if (!stream) throw cannot_read(path, last_system_error());
    Bytes bytes(size);
    if (!stream.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size))) {
        throw cannot_read(path, "it changed or failed while being read");
    }
    return bytes;
}

void write_files(const FileSet& set, std::span<const fs::path> inputs) {
    Transaction transaction;
    for (const fs::path& folder : set.folders) transaction.make_folder(folder);
    for (const fs::path& path : set.obsolete) {
        if (!is_among(path, inputs)) transaction.stage_removal(path);
    }
    for (const SymbolicLink& link : set.links) transaction.stage_link(link);
    std::set<std::string> taken;
    for (const OutputFile& file : set.files) {
        if (!taken.insert(checked_name(file.path)).second) {
            throw Error(ErrorCode::usage, "two outputs have this name",
                        "Choose another for one of them.", {}, file.path);
        }
        if (is_among(file.path, inputs)) {
            throw Error(ErrorCode::usage, "the output would replace an input",
                        "Choose another name or folder for the output. --in-place replaces only "
                        "the first input.",
                        {}, file.path);
        }
        std::error_code missing;
        if (fs::exists(file.path, missing) && !fs::is_regular_file(file.path, missing)) {
            throw cannot_write(file.path, "something other than a file has that name");
        }
        transaction.stage(file);
    }
    transaction.commit();
}

void write_file(const fs::path& path, Bytes bytes, std::span<const fs::path> inputs) {
    FileSet set;
    set.files.push_back({path, std::move(bytes)});
    write_files(set, inputs);
}

void remove_abandoned_files(const fs::path& folder) {
    std::map<fs::path, fs::file_time_type> last_changes;
    std::error_code failure;
    for (fs::recursive_directory_iterator at(folder, failure), end; !failure && at != end;
         at.increment(failure)) {
        const std::string name = path_text(at->path().filename());
        std::error_code ignored;
        if (!name.starts_with(".sinew-") || !name.ends_with(".tmp")) continue;
        // Where there are no locks, its age tells. A backup is as old as what it keeps, so that is
        // the age of the folder's last change.
        const fs::path parent = at->path().parent_path();
        const FolderLock lock(parent, FolderLock::Use::cleaning);
        const auto changed = last_changes.try_emplace(parent, fs::last_write_time(parent, ignored));
        if (lock.is_held() ||
            changed.first->second < fs::file_time_type::clock::now() - std::chrono::hours(1))
            fs::remove(at->path(), ignored);
    }
}

bool is_same_file(const fs::path& a, const fs::path& b) {
    std::error_code missing;
    return a == b || fs::equivalent(a, b, missing);
}

bool is_within(const fs::path& path, const fs::path& folder) {
    const fs::path root = canonical_path(folder).value_or("").lexically_normal();
    const fs::path real = resolved_path(path).lexically_normal();
    return !root.empty() &&
           std::mismatch(root.begin(), root.end(), real.begin(), real.end()).first == root.end();
}

std::vector<std::string> names_beside(const fs::path& path) {
    std::vector<std::string> names;
    std::error_code failure;
    for (fs::directory_iterator at(path.has_parent_path() ? path.parent_path() : ".", failure), end;
         !failure && at != end; at.increment(failure)) {
        names.push_back(path_text(at->path().filename()));
    }
    std::ranges::sort(names);
    return names;
}

Bytes read_start(const fs::path& path, std::size_t size) {
    std::error_code failure;
    if (!fs::is_regular_file(path, failure)) return {};
    Bytes bytes(size);
    std::ifstream stream(path, std::ios::binary);
    stream.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size));
    bytes.resize(static_cast<std::size_t>(stream.gcount()));
    return bytes;
}

std::string extension_of(const fs::path& path) {
    return lower_case(path_text(path.extension()));
}

ScratchFolder::ScratchFolder() {
    std::error_code failure;
    path_ = fs::temp_directory_path(failure) / unused_name();
    if (!failure) fs::create_directory(path_, failure);
    if (!failure) fs::permissions(path_, fs::perms::owner_all, failure);
    if (failure) throw cannot_write(path_, failure.message());
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

}  // namespace sinew
