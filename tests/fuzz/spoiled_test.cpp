#include <random>

#include "support/support.hpp"
#include "targets.hpp"

namespace sinew::test {
namespace {

using Spoiled = FileTest;

TEST_F(Spoiled, EverySeedIsRead) {
    for (const FuzzTarget& target : fuzz_targets()) {
        const std::vector<std::string> seeds = seeds_for(target);
        for (std::size_t at = 0; at < seeds.size(); ++at)
            EXPECT_TRUE(try_input(target, seeds[at], folder.path())) << target.name << at;
    }
}

TEST_F(Spoiled, CutOrChangedSeedsAreReadOrRefusedWithAnError) {
    std::mt19937 random(1);
    for (const FuzzTarget& target : fuzz_targets()) {
        int refused = 0;
        for (const std::string& seed : seeds_for(target)) {
            for (int copy = 0; copy < 60; ++copy) {
                std::string input =
                    copy % 2 == 0 ? seed : seed.substr(0, 1 + random() % seed.size());
                input[random() % input.size()] = static_cast<char>(random());
                refused += try_input(target, input, folder.path()) ? 0 : 1;
            }
        }
        EXPECT_GT(refused, 0) << target.name;
    }
}

}  // namespace
}  // namespace sinew::test
