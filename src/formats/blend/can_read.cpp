#include "formats/blend/can_read.hpp"

namespace sinew::blend {

bool can_read() {
#ifdef SINEW_WITHOUT_BLENDER
    return false;
#else
    return true;
#endif
}

}  // namespace sinew::blend
