#include "io/interrupts.hpp"

#include <atomic>
#include <csignal>

#ifndef _WIN32
#include <cerrno>
#include <cstdio>
#include <new>

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace sinew {
namespace {

// Signals belong to the whole process, so these are its one piece of global state.
std::atomic<int> holders{0};
std::atomic<int> waiting_signal{0};
std::atomic<bool> is_guarded{false};

void deliver_if_free() {
    const int number = waiting_signal;
    if (number == 0 || holders > 0) return;
    std::signal(number, SIG_DFL);
    std::raise(number);
}

void on_signal(int number) {
    waiting_signal = number;
    deliver_if_free();
}

void handle(int number) {
    // A shell ignores some signals for a job in the background, and means it.
    if (std::signal(number, on_signal) == SIG_IGN) std::signal(number, SIG_IGN);
}

/// In a process and a session of its own, which a kill of this one does not reach. Returns how
/// many it made.
std::size_t rename_in_child([[maybe_unused]] std::span<const Rename> renames) {
#ifdef _WIN32
    return 0;
#else
    void* shared =
        mmap(nullptr, sizeof(std::size_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
    if (shared == MAP_FAILED) return 0;
    std::size_t& made = *new (shared) std::size_t(0);
    const pid_t child = fork();
    if (child == 0) {
        setsid();
        while (made < renames.size() &&
               std::rename(renames[made].from.c_str(), renames[made].to.c_str()) == 0) {
            ++made;
        }
        _exit(0);
    }
    while (child > 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
    }
    const std::size_t count = made;
    munmap(shared, sizeof(std::size_t));
    return count;
#endif
}

}  // namespace

void install_interrupt_handlers() {
    is_guarded = true;
    handle(SIGINT);
    handle(SIGTERM);
#ifndef _WIN32
    handle(SIGHUP);
    std::signal(SIGXFSZ, SIG_IGN);
#endif
}

Uninterrupted::Uninterrupted() {
    ++holders;
}

Uninterrupted::~Uninterrupted() {
    --holders;
    deliver_if_free();
}

bool is_interrupt_waiting() {
    return waiting_signal != 0;
}

std::size_t rename_together(std::span<const Rename> renames, std::error_code& failure) {
    std::size_t made = is_guarded && renames.size() > 1 ? rename_in_child(renames) : 0;
    for (failure.clear(); made < renames.size(); ++made) {
        std::filesystem::rename(renames[made].from, renames[made].to, failure);
        if (failure) break;
    }
    return made;
}

}  // namespace sinew
