#pragma once

#include <span>
#include <vector>

#include "sinew/model/character.hpp"

namespace sinew::gltf {

/// Gives the channels of one clip few keys and few bits. A list of times takes as much JSON as
/// dozens of keys take bytes, so a channel uses a list that the clip has already where that is
/// cheaper.
class KeyFitter {
public:
    explicit KeyFitter(const Clip& clip);

    /// Each changes `keys` by at most `allowed`, and leaves one key of `stored` if that is as good.
    void fit(Keys<Vec3>& keys, const Vec3& stored, double allowed);
    /// The keys are left for `round_rotation`, with the bits that are returned.
    int fit(Keys<Quat>& keys, const Quat& stored, double allowed);

    struct MorphKeys {
        Keys<double>* keys = nullptr;
        double stored = 0;
        double allowed = 0;
    };
    /// The morphs of one mesh, which glTF keys all together.
    void fit(std::span<const MorphKeys> morphs);

private:
    template <class Curves>
    std::vector<double> choose_times(const Curves& curves, double key_bytes);
    template <class Curves>
    void fit_together(Curves curves, double key_bytes);

    double duration_;
    std::vector<std::vector<double>> shared_times_;
};

}  // namespace sinew::gltf
