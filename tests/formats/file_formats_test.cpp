#include <algorithm>

#include <gtest/gtest.h>

#include "sinew/formats/files.hpp"
#include "sinew/formats/table.hpp"

namespace sinew {
namespace {

TEST(FileFormats, SayWhichExtensionsCanBeWritten) {
    const std::vector<FileFormat> all = file_formats();
    ASSERT_EQ(std::ranges::count(all, ".glb", &FileFormat::extension), 1);
    for (const FileFormat& format : all) {
        bool is_refused = false;
        try {
            Report report;
            std::ignore = write_bytes({}, "empty" + std::string(format.extension), report);
        } catch (const Error& error) {
            is_refused = error.cause() == "the extension names no format that Sinew writes";
        }
        EXPECT_EQ(format.can_write, !is_refused) << format.extension;
        EXPECT_TRUE(format.can_read) << format.extension;
    }
}

}  // namespace
}  // namespace sinew
