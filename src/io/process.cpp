#include "io/process.hpp"

#include <algorithm>
#include <array>
#include <memory>

#include "base/messages.hpp"
#include "io/interrupts.hpp"
#include "io/system.hpp"
#include "io/system_headers.hpp"

#ifndef _WIN32
#include <csignal>

#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS declares it nowhere.
#endif

namespace sinew {
namespace fs = std::filesystem;
namespace {

using Clock = std::chrono::steady_clock;
using Ending = ProcessResult::Ending;

constexpr int wait_milliseconds = 10;

Error cannot_start(const fs::path& program, int system_error) {
    return {
        ErrorCode::cannot_read,
        "cannot start " + path_text(program) + ": " + std::system_category().message(system_error),
        "Check that it is a program for this system, and that you may run it."};
}

void keep_tail(std::string& output, std::string_view more) {
    output += more;
    if (output.size() > kept_output_bytes) output.erase(0, output.size() - kept_output_bytes);
}

#ifdef _WIN32

constexpr std::string_view program_suffix = ".exe";

using Handle = std::unique_ptr<void, decltype(&CloseHandle)>;

std::wstring wide(std::string_view utf8) {
    return text_path(utf8).native();
}

/// A program splits its own command line. Backslashes are special only before a quote.
std::wstring quoted_argument(const std::wstring& argument) {
    std::wstring text = L"\"";
    std::size_t backslashes = 0;
    for (const wchar_t letter : argument) {
        if (letter == L'"') text.append(backslashes + 1, L'\\');
        backslashes = letter == L'\\' ? backslashes + 1 : 0;
        text += letter;
    }
    return text.append(backslashes, L'\\') + L'"';
}

std::wstring environment_block(const ProcessRequest& request) {
    std::wstring block;
    wchar_t* const inherited = GetEnvironmentStringsW();
    for (const wchar_t* entry = inherited; *entry != 0; entry += wcslen(entry) + 1) {
        const bool is_changed = std::ranges::any_of(request.environment, [&](const auto& change) {
            const std::wstring start = wide(change.first + "=");
            return _wcsnicmp(entry, start.c_str(), start.size()) == 0;
        });
        if (!is_changed) block.append(entry) += L'\0';
    }
    FreeEnvironmentStringsW(inherited);
    for (const auto& [name, value] : request.environment) {
        if (value) block.append(wide(name + "=" + *value)) += L'\0';
    }
    return block + L'\0';
}

/// A running program, in a job that ends all its members when it is closed.
class Child {
public:
    explicit Child(const ProcessRequest& request) {
        const auto require = [&](BOOL succeeded) {
            if (!succeeded) throw cannot_start(request.program, static_cast<int>(GetLastError()));
        };
        JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        require(SetInformationJobObject(job_.get(), JobObjectExtendedLimitInformation, &limits,
                                        sizeof(limits)));

        SECURITY_ATTRIBUTES inheritable{sizeof(SECURITY_ATTRIBUTES), nullptr, TRUE};
        STARTUPINFOW startup{};
        startup.cb = sizeof(startup);
        startup.dwFlags = STARTF_USESTDHANDLES;
        HANDLE reading = nullptr;
        require(CreatePipe(&reading, &startup.hStdOutput, &inheritable, kept_output_bytes));
        output_.reset(reading);
        const Handle writing(startup.hStdOutput, CloseHandle);
        require(SetHandleInformation(reading, HANDLE_FLAG_INHERIT, 0));
        const Handle nothing(CreateFileW(L"NUL", GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE,
                                         &inheritable, OPEN_EXISTING, 0, nullptr),
                             CloseHandle);
        startup.hStdError = writing.get();
        startup.hStdInput = nothing.get();

        std::wstring line = quoted_argument(request.program.native());
        for (const std::string& word : request.arguments)
            line += L' ' + quoted_argument(wide(word));
        std::wstring environment = environment_block(request);
        PROCESS_INFORMATION started{};
        require(CreateProcessW(request.program.c_str(), line.data(), nullptr, nullptr, TRUE,
                               CREATE_SUSPENDED | CREATE_NO_WINDOW | CREATE_UNICODE_ENVIRONMENT,
                               environment.data(), nullptr, &startup, &started));
        process_.reset(started.hProcess);
        const Handle thread(started.hThread, CloseHandle);
        AssignProcessToJobObject(job_.get(), process_.get());
        ResumeThread(thread.get());
    }
    ~Child() { TerminateProcess(process_.get(), 1); }

    bool read_some(std::string& output) {
        std::array<char, 16384> buffer{};
        DWORD count = 0;
        if (!PeekNamedPipe(output_.get(), nullptr, 0, nullptr, &count, nullptr) || count == 0 ||
            !ReadFile(output_.get(), buffer.data(), static_cast<DWORD>(buffer.size()), &count,
                      nullptr)) {
            Sleep(wait_milliseconds);
            return false;
        }
        keep_tail(output, {buffer.data(), count});
        return true;
    }

    bool has_ended(ProcessResult& result) const {
        if (WaitForSingleObject(process_.get(), 0) != WAIT_OBJECT_0) return false;
        constexpr DWORD first_exception = 0xC0000000;
        DWORD status = 0;
        GetExitCodeProcess(process_.get(), &status);
        result.ending = status >= first_exception ? Ending::crashed : Ending::exited;
        result.status = static_cast<int>(status);
        return true;
    }

private:
    Handle job_{CreateJobObjectW(nullptr, nullptr), CloseHandle};
    Handle process_{nullptr, CloseHandle};
    Handle output_{nullptr, CloseHandle};
};

#else

constexpr std::string_view program_suffix;

std::vector<std::string> environment_of(const ProcessRequest& request) {
    std::vector<std::string> entries;
    for (char** at = environ; *at != nullptr; ++at) {
        const std::string entry = *at;
        if (!request.environment.contains(entry.substr(0, entry.find('=')))) {
            entries.push_back(entry);
        }
    }
    for (const auto& [name, value] : request.environment) {
        if (value) entries.push_back(name + "=" + *value);
    }
    return entries;
}

std::vector<char*> null_terminated(std::vector<std::string>& words) {
    std::vector<char*> pointers(words.size() + 1, nullptr);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
    return pointers;
}

/// A running program, in a process group of its own that is killed on destruction.
class Child {
public:
    explicit Child(const ProcessRequest& request) {
        std::vector<std::string> words = request.arguments;
        words.insert(words.begin(), request.program.native());
        std::vector<std::string> environment = environment_of(request);

        std::array<int, 2> ends{};
        if (pipe(ends.data()) != 0) throw cannot_start(request.program, errno);
        for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
        output_ = ends[0];

        posix_spawn_file_actions_t files;
        posix_spawn_file_actions_init(&files);
        posix_spawn_file_actions_adddup2(&files, ends[1], STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&files, ends[1], STDERR_FILENO);
        posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        posix_spawnattr_t attributes;
        posix_spawnattr_init(&attributes);
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
        const int failure =
            posix_spawn(&id_, request.program.c_str(), &files, &attributes,
                        null_terminated(words).data(), null_terminated(environment).data());
        posix_spawnattr_destroy(&attributes);
        posix_spawn_file_actions_destroy(&files);
        close(ends[1]);
        if (failure == 0) return;
        close(output_);
        throw cannot_start(request.program, failure);
    }
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;

    ~Child() {
        kill(-id_, SIGKILL);
        while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) continue;
        close(output_);
    }

    /// Waits a moment for output, and says whether any came.
    bool read_some(std::string& output) const {
        pollfd waiting{output_, POLLIN, 0};
        if (poll(&waiting, 1, wait_milliseconds) <= 0) return false;
        std::array<char, 16384> buffer{};
        const ssize_t count = read(output_, buffer.data(), buffer.size());
        if (count > 0) keep_tail(output, {buffer.data(), static_cast<std::size_t>(count)});
        // A closed pipe is always ready, so it cannot do the waiting.
        if (count <= 0) poll(nullptr, 0, 1);
        return count > 0;
    }

    /// The child is not reaped here, so that its number stays taken until its group is killed.
    bool has_ended(ProcessResult& result) const {
        siginfo_t info{};
        // A host program that ignores SIGCHLD leaves no child to ask about.
        if (waitid(P_PID, id_, &info, WEXITED | WNOHANG | WNOWAIT) != 0) return errno == ECHILD;
        if (info.si_pid == 0) return false;
        result.ending = info.si_code == CLD_EXITED ? Ending::exited : Ending::crashed;
        result.status = info.si_status;
        return true;
    }

private:
    pid_t id_ = 0;
    int output_ = -1;
};

#endif

}  // namespace

ProcessResult run_process(const ProcessRequest& request) {
    const Clock::time_point start = Clock::now();
    const auto has_time = [&] {
        return Clock::now() - start < request.time_limit && !is_interrupt_waiting() &&
               !request.is_cancelled();
    };
    Child child(request);
    ProcessResult result;
    while (!child.has_ended(result)) {
        if (!has_time()) return {Ending::timed_out, 0, std::move(result.output)};
        child.read_some(result.output);
    }
    while (child.read_some(result.output) && has_time()) continue;
    return result;
}

bool is_program(const fs::path& file) {
    constexpr fs::perms runnable =
        fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec;
    std::error_code missing;
    const fs::file_status status = fs::status(file, missing);
    return fs::is_regular_file(status) && (status.permissions() & runnable) != fs::perms::none;
}

std::optional<fs::path> find_on_path(const std::string& name) {
    const std::string folders = environment_variable("PATH");
    const fs::path file =
        text_path(name.ends_with(program_suffix) ? name : name + std::string(program_suffix));
    for (std::size_t start = 0; start < folders.size();) {
        const std::size_t end = std::min(folders.find(path_separator, start), folders.size());
        const fs::path folder = text_path(folders.substr(start, end - start));
        if (folder.is_absolute() && is_program(folder / file)) return folder / file;
        start = end + 1;
    }
    return std::nullopt;
}

std::optional<fs::path> find_beside_program(const std::string& name) {
    const fs::path file = own_program().replace_filename(name + std::string(program_suffix));
    return file.is_absolute() && is_program(file) ? std::optional(file) : std::nullopt;
}

}  // namespace sinew
