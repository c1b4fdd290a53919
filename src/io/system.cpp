#include "io/system.hpp"

#include <cstdio>
#include <cstdlib>

#include "base/messages.hpp"
#include "io/system_headers.hpp"

namespace sinew {

#ifdef _WIN32

std::string environment_variable(const std::string& name) {
    const wchar_t* value = _wgetenv(text_path(name).c_str());
    return value == nullptr ? "" : path_text(value);
}

namespace {

/// The console outlives the program, and its shell expects the page that it had.
UINT earlier_code_page() {
    static const UINT page = GetConsoleOutputCP();
    return page;
}

}  // namespace

void restore_console() {
    SetConsoleOutputCP(earlier_code_page());
}

void prepare_console() {
    if (earlier_code_page() != 0 && SetConsoleOutputCP(CP_UTF8) != 0) std::atexit(restore_console);
    for (std::FILE* stream : {stdout, stderr}) {
        _setmode(_fileno(stream), _O_BINARY);
        // Unbuffered, a letter's bytes would reach the console one by one.
        std::setvbuf(stream, nullptr, _IOFBF, 1U << 16U);
    }
}

std::filesystem::path own_program() {
    std::wstring own(32768, L'\0');
    own.resize(GetModuleFileNameW(nullptr, own.data(), static_cast<DWORD>(own.size())));
    return own;
}

void replace_process(const std::string& name, char** /*arguments*/) {
    throw Error(ErrorCode::unsupported, "Windows cannot replace a process with " + name,
                "Start it yourself.");
}

#else

std::string environment_variable(const std::string& name) {
    const char* value = std::getenv(name.c_str());
    return value == nullptr ? "" : value;
}

void prepare_console() {}
void restore_console() {}

std::filesystem::path own_program() {
    std::error_code no_proc;
    return std::filesystem::canonical("/proc/self/exe", no_proc);
}

void replace_process(const std::string& name, char** arguments) {
    namespace fs = std::filesystem;
    // Without /proc, a program that was found on the path looks for the other there too.
    std::error_code failure;
    fs::path program = own_program();
    if (program.empty() && fs::path(arguments[0]).has_parent_path())
        program = fs::canonical(arguments[0], failure);
    execvp(program.replace_filename(name).c_str(), arguments);
    throw Error(ErrorCode::cannot_read,
                "cannot start it: " + std::generic_category().message(errno),
                "Keep it in the same folder as this program.", {}, program);
}

#endif

}  // namespace sinew
