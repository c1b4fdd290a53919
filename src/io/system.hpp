#pragma once

#include <filesystem>
#include <string>

// This process and its surroundings. All text is UTF-8.
namespace sinew {

/// Empty if it is not set.
std::string environment_variable(const std::string& name);

/// The file of this process's program. Empty on a system that has no /proc, other than Windows.
std::filesystem::path own_program();

/// On Windows, has the console show UTF-8 until the program ends, and keeps line ends as they are.
void prepare_console();

/// Undoes that, for a program that ends without its exit handlers.
void restore_console();

/// Replaces this process with the program of that name beside its own, with the same arguments.
/// Throws `Error` if it cannot.
[[noreturn]] void replace_process(const std::string& name, char** arguments);

}  // namespace sinew
