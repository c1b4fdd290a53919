#pragma once

#include <filesystem>
#include <span>

namespace sinew {

/// Makes an interrupt or a request to terminate wait for every `Uninterrupted`, and a file-size
/// limit fail a write instead of ending the program.
void install_interrupt_handlers();

/// While one lives, those signals wait. They take their usual course when the last one ends.
class Uninterrupted {
public:
    Uninterrupted();
    ~Uninterrupted();
    Uninterrupted(const Uninterrupted&) = delete;
    Uninterrupted& operator=(const Uninterrupted&) = delete;
};

/// Whether a signal is waiting, so that long work should be abandoned.
bool is_interrupt_waiting();

struct Rename {
    std::filesystem::path from;
    std::filesystem::path to;
};

/// Makes them in order up to the first that fails, and returns how many it made. With the handlers
/// installed, and but for Windows, a kill cannot stop it part of the way.
std::size_t rename_together(std::span<const Rename> renames, std::error_code& failure);

}  // namespace sinew
