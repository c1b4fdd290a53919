#include "base/build_options.hpp"
#include "formats/usd/usd.hpp"

namespace sinew::usd {

Character read(Input& /*input*/) {
    throw built_without("the means to run OpenUSD, which reads USD", "SINEW_BLENDER",
                        "Export glTF or FBX instead");
}

}  // namespace sinew::usd
