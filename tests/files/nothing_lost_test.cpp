#include <chrono>
#include <csignal>
#include <thread>

#ifndef _WIN32
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

#include "io/interrupts.hpp"
#include "support/support.hpp"

namespace sinew::test {
namespace {

namespace fs = std::filesystem;

/// An output of three files, whose earlier version is on the disk.
class NothingLost : public FileTest {
protected:
    void SetUp() override {
        for (const std::string& name : names) {
            put(name, "earlier");
            later.files.push_back({path(name), Bytes(name == "b" ? 100'000 : 10)});
        }
    }

#ifndef _WIN32
    /// Starts a process that writes the later version after `prepare`, and exits with 3 at an
    /// error.
    pid_t start_writing(const std::function<void()>& prepare) {
        const pid_t child = fork();
        if (child != 0) return child;
        try {
            prepare();
            write_files(later, {});
        } catch (const Error&) {
            _exit(3);
        }
        _exit(0);
    }

    /// The exit status, or minus the signal.
    static int ending_of(pid_t child) {
        int status = 0;
        waitpid(child, &status, 0);
        return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
    }

    static void limit_file_size() {
        const rlimit small{50'000, 50'000};
        const rlimit none{0, 0};
        setrlimit(RLIMIT_FSIZE, &small);
        setrlimit(RLIMIT_CORE, &none);
    }

    /// Replaces many files, and signals the writer as soon as the first has changed.
    void signal_once_renaming(int number) {
        for (int more = 0; more < 500; ++more)
            later.files.push_back({put(std::to_string(more), "earlier"), {1}});
        const pid_t child = start_writing(guard_files_against_interrupts);
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
        while (fs::file_size(path("a")) != 10 && std::chrono::steady_clock::now() < deadline)
            std::this_thread::yield();
        kill(child, number);
        ending_of(child);
    }

#endif

    void expect_earlier_output() {
        for (const std::string& name : names) EXPECT_EQ(read_text(path(name)), "earlier") << name;
    }

    const std::vector<std::string> names{"a", "b", "c"};
    FileSet later;
};

#ifndef _WIN32
TEST_F(NothingLost, WhenThereIsNoRoom) {
    const auto prepare = [] {
        guard_files_against_interrupts();
        limit_file_size();
    };
    EXPECT_EQ(ending_of(start_writing(prepare)), 3);
    expect_earlier_output();
    EXPECT_EQ(listing(), names);
}

TEST_F(NothingLost, InAReadOnlyFolder) {
    constexpr uid_t nobody = 65534;
    fs::permissions(folder.path(), fs::perms(0555));
    EXPECT_EQ(ending_of(start_writing([] { std::ignore = setuid(nobody); })), 3);
    fs::permissions(folder.path(), fs::perms::owner_all);
    expect_earlier_output();
    EXPECT_EQ(listing(), names);
}

TEST_F(NothingLost, AtAnInterruptWhileWriting) {
    const auto interrupted = [&] {
        guard_files_against_interrupts();
        const Uninterrupted writing;
        std::raise(SIGTERM);
        write_files(later, {});
    };
    EXPECT_EQ(ending_of(start_writing(interrupted)), -SIGTERM);
    expect_earlier_output();
    EXPECT_EQ(listing(), names);
}

TEST_F(NothingLost, AtAKillWhileWriting) {
    const auto prepare = [] {
        std::signal(SIGXFSZ, SIG_DFL);
        limit_file_size();
    };
    EXPECT_EQ(ending_of(start_writing(prepare)), -SIGXFSZ);
    expect_earlier_output();
}

TEST_F(NothingLost, AtAnInterruptWhileTheFilesTakeTheirPlaces) {
    signal_once_renaming(SIGTERM);
    for (const OutputFile& file : later.files) ASSERT_EQ(read_file(file.path), file.bytes);
    EXPECT_EQ(listing().size(), later.files.size());
}

TEST_F(NothingLost, AndEachFileIsWholeAtAKillWhileTheyTakeTheirPlaces) {
    signal_once_renaming(SIGKILL);
    for (const OutputFile& file : later.files)
        ASSERT_TRUE(read_text(file.path) == "earlier" || read_file(file.path) == file.bytes);
}

TEST_F(NothingLost, WhenAnotherRunClearsAbandonedFiles) {
    for (int more = 0; more < 500; ++more) later.files.push_back({path(std::to_string(more)), {1}});
    const pid_t child = start_writing([] {});
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) remove_abandoned_files(folder.path());
    EXPECT_EQ(status, 0);
    EXPECT_EQ(listing().size(), later.files.size());
}

#endif

TEST_F(NothingLost, WhenOneOfTheFilesIsReadOnly) {
    fs::permissions(path("b"), fs::perms(0444));
    const Error error = error_from([&] { write_files(later, {}); });
    EXPECT_TRUE(contains(error.what(), "b: it is read-only"));
    expect_earlier_output();
    EXPECT_EQ(listing(), names);
}

TEST_F(NothingLost, AndNoFolderIsLeftByAFailure) {
    later.files.push_back({path("new/deep/d"), {1}});
    later.files.push_back({path("a/e"), {1}});
    EXPECT_EQ(error_from([&] { write_files(later, {}); }).code(), ErrorCode::cannot_write);
    EXPECT_EQ(listing(), names);
    later.files.pop_back();
    write_files(later, {});
    EXPECT_EQ(read_file(path("new/deep/d")), Bytes{1});
}

using Input = FileTest;

TEST_F(Input, IsReplacedOnlyInPlace) {
    const Word arm = path("arm.gltf");
    write_character(bending_arm(), arm, report);
    const std::string before = read_text(arm) + read_text(path("arm.bin"));
    for (std::vector<std::string> call : std::vector<std::vector<std::string>>{
             {"convert", arm}, {"fix", arm}, {"weights", "smooth", arm}}) {
        call.insert(call.end(), {"-o", arm});
        EXPECT_EQ(run_sinew(call).status, 2) << call[0];
    }
    EXPECT_EQ(run_sinew({"convert", arm, "-o", path("b.glb"), "--depfile", path("arm.bin")}).status,
              2);
    EXPECT_TRUE(read_text(arm) + read_text(path("arm.bin")) == before);

    EXPECT_EQ(run_sinew({"convert", arm, "--max-influences", "1", "--in-place"}).status, 0);
    EXPECT_EQ(read_character(arm, report).meshes[0].skin->weights[1].size(), 1U);
}

TEST_F(Input, WritingInPlaceSparesTheFilesThatAnotherInputLinksTo) {
    // The clip's buffer has the name that the character's will get.
    write_character(bending_arm(), path("arm.gltf"), report);
    fs::rename(path("arm.gltf"), path("clip.gltf"));
    write_character(bending_arm(), path("old.gltf"), report);
    fs::rename(path("old.gltf"), path("arm.gltf"));
    const Outcome outcome =
        run_sinew({"convert", path("arm.gltf"), path("clip.gltf"), "--in-place"});
    EXPECT_TRUE(contains(outcome.err, "arm.bin: the output would replace an input"));
}

TEST_F(Input, AMayaSceneIsNotReplacedByOneWithoutItsRig) {
    write_character(bending_arm(), path("arm.ma"), report);
    const std::string before = read_text(path("arm.ma"));
    const Word map = put("map.txt", "elbow = knee");
    EXPECT_EQ(run_sinew({"weights", "remap", path("arm.ma"), "--map", map, "--in-place"}).status,
              2);
    EXPECT_TRUE(read_text(path("arm.ma")) == before);
}

TEST_F(Input, KeepsItsPermissionsAndItsLinks) {
    SKIP_ON_WINDOWS("needs symbolic links");
    write_character(bending_arm(), path("arm.glb"), report);
    const std::string before = read_text(path("arm.glb"));
    fs::permissions(path("arm.glb"), fs::perms(0600));
    fs::create_symlink("arm.glb", path("link.glb"));
    EXPECT_FALSE(contains(run_sinew({"fix", path("link.glb"), "--in-place"}).out, "wrote"));
    EXPECT_EQ(run_sinew({"weights", "smooth", path("link.glb"), "--in-place"}).status, 0);
    EXPECT_TRUE(fs::is_symlink(path("link.glb")));
    EXPECT_FALSE(read_text(path("arm.glb")) == before);
    EXPECT_EQ(fs::status(path("arm.glb")).permissions(), fs::perms(0600));
}

TEST_F(Input, OfABatchIsNotAnothersOutput) {
    put("art/art/a.obj", "v 0 0 0\n");
    put("art/a.obj", "v 1 1 1\n");
    EXPECT_EQ(run_sinew({"batch", path("art"), "-o", folder.path(), "--to", "obj"}).status, 3);
    EXPECT_EQ(read_text(path("art/a.obj")), "v 1 1 1\n");
}

TEST_F(Input, IsNotReplacedByWhatCannotBeReadBack) {
    Character vast = bending_arm();
    for (Node& node : vast.nodes) node.local.scale = Vec3(1e29);
    write_character(vast, path("vast.fbx"), report);
    const Word output = put("out.obj", "earlier");
    EXPECT_EQ(run_sinew({"convert", path("vast.fbx"), "-o", output}).status, 3);
    EXPECT_EQ(read_text(output), "earlier");
}

}  // namespace
}  // namespace sinew::test
