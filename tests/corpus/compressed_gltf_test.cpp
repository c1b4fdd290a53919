#include "support/shipped_characters.hpp"
#include "support/support.hpp"

namespace sinew::test {
namespace {

using CompressedGltfCorpus = FileTest;

TEST_F(CompressedGltfCorpus, IsAFifthSmallerThanGltfpacksAndWithinAMillimetre) {
    SKIP_WITHOUT_CORPUS();
    // What `gltfpack -cc` 1.3 makes of the plain .glb files.
    constexpr std::uintmax_t gltfpack_bytes = 1'827'760;
    std::uintmax_t bytes = 0;
    for (const char* name : shipped_characters) {
        const Outcome made = run_sinew({"convert", corpus_file(name), "-o", path("small.glb"),
                                        "--compress", "--tolerance", "1mm", "--strict"});
        ASSERT_EQ(made.status, 0) << name << made.out << made.err;
        bytes += std::filesystem::file_size(path("small.glb"));
        const Diff found = diff(read_character(corpus_file(name), report),
                                read_character(path("small.glb"), report));
        EXPECT_TRUE(found.is_same()) << name << ": " << found.differences[0].message;
    }
    EXPECT_LE(bytes, gltfpack_bytes * 8 / 10);
}

}  // namespace
}  // namespace sinew::test
