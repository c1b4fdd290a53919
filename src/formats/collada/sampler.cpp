#include "formats/collada/sampler.hpp"

#include <algorithm>

#include "animation/frame_rate.hpp"
#include "model/math.hpp"

namespace sinew::collada {
namespace {

/// 1.5 has an attribute for this. Maya's exporters put it in the source of the times.
Extrapolation read_extrapolation(const Document& document, Element sampler, const char* attribute,
                                 Element maya) {
    using enum Extrapolation::Mode;
    const std::string mode = sampler.attribute(attribute).value() + document.text(maya);
    if (mode == "GRADIENT" || mode == "LINEAR") return {slope};
    if (mode == "CYCLE") return {repeat};
    if (mode == "OSCILLATE") return {mirror};
    return {mode == "CYCLE_RELATIVE" ? repeat_with_offset : hold};
}

/// A sampler's keys as they are stored, each with `width` numbers.
class StoredKeys {
public:
    StoredKeys(Document& document, Element sampler) {
        const auto numbers = [&](const char* semantic) -> std::span<const double> {
            return document.source(document.source_of(sampler, semantic)).values;
        };
        times = numbers("INPUT");
        values = numbers("OUTPUT");
        if (times.empty()) return;
        width = values.size() / times.size();
        if (width == 0 || values.size() % times.size() != 0)
            throw document.fault(sampler, "has not one value for each time");
        if (!std::ranges::is_sorted(times)) throw document.fault(sampler, "has times out of order");
        if (!input_of(sampler, "INTERPOLATION").empty())
            interpolations_ = document.names(document.source_of(sampler, "INTERPOLATION"));

        if (std::ranges::none_of(interpolations_, is_spline) || !input_of(sampler, "IN_TANGENT") ||
            !input_of(sampler, "OUT_TANGENT"))
            return;
        in_ = numbers("IN_TANGENT");
        out_ = numbers("OUT_TANGENT");
        has_tangents = in_.size() == out_.size() &&
                       (in_.size() == values.size() || in_.size() == 2 * values.size());
        if (has_tangents && in_.size() == values.size()) are_offsets_ = tangents_are_offsets();
    }

    [[nodiscard]] std::string_view interpolation(std::size_t key) const {
        if (interpolations_.empty()) return "LINEAR";
        return interpolations_[std::min(key, interpolations_.size() - 1)];
    }

    /// How it gets from a key to the next. None if that is not modelled.
    [[nodiscard]] std::optional<Segment> segment(std::size_t key) const {
        const std::string_view name = interpolation(key);
        if (name == "LINEAR") return Segment::linear;
        if (name == "STEP") return Segment::hold;
        return has_tangents && is_spline(name) ? std::optional(Segment::cubic) : std::nullopt;
    }

    /// The Bezier handle of one number on a segment `span` seconds long, as a time and a value
    /// from its key. An incoming one is reversed, so that both point forwards.
    [[nodiscard]] Vec2 handle(std::size_t key, std::size_t part, bool is_in, double span) const {
        const std::span<const double> tangents = is_in ? in_ : out_;
        const std::size_t at = key * width + part;
        const bool has_time = tangents.size() != values.size();
        const Vec2 stored =
            has_time ? Vec2(tangents[2 * at], tangents[2 * at + 1]) : Vec2(span, tangents[at]);
        if (interpolation(is_in ? key - 1 : key) == "HERMITE") return stored / 3.0;
        const Vec2 offset = (stored - Vec2(times[key], values[at])) * (is_in ? -1.0 : 1.0);
        return has_time ? offset : Vec2(span / 3, are_offsets_ ? stored.y : offset.y);
    }

    std::span<const double> times;
    std::span<const double> values;
    std::size_t width = 0;
    bool has_tangents = false;

private:
    static bool is_spline(std::string_view name) { return name == "BEZIER" || name == "HERMITE"; }

    /// A Bezier tangent with no time is a control point's value by the specification, but early
    /// ColladaMaya and ColladaMax wrote its offset from the key. Control points stay near their
    /// keys.
    [[nodiscard]] bool tangents_are_offsets() const {
        double as_offsets = 0;
        double as_values = 0;
        for (std::size_t at = 0; at < values.size(); ++at) {
            as_offsets += std::abs(in_[at]) + std::abs(out_[at]);
            as_values += std::abs(in_[at] - values[at]) + std::abs(out_[at] - values[at]);
        }
        return as_offsets < as_values;
    }

    std::vector<std::string> interpolations_;
    std::span<const double> in_;
    std::span<const double> out_;
    bool are_offsets_ = false;
};

/// Gives the cubic segments their handles. False if one points the wrong way in time.
bool set_handles(const StoredKeys& stored, std::size_t part, Curve& curve) {
    bool are_valid = true;
    for (std::size_t key = 1; key < curve.keys.size(); ++key) {
        CurveKey& from = curve.keys[key - 1];
        CurveKey& to = curve.keys[key];
        const double span = to.time - from.time;
        if (from.segment != Segment::cubic || span < same_moment) continue;
        const auto set = [&](const Vec2& handle, double& slope, double& reach) {
            const double time = std::max(handle.x, 1e-9 * span);
            slope = handle.y / time;
            reach = std::min(time / span, 1.0);
        };
        const Vec2 out = stored.handle(key - 1, part, false, span);
        const Vec2 in = stored.handle(key, part, true, span);
        set(out, from.out_slope, from.out_reach);
        set(in, to.in_slope, to.in_reach);
        if (std::min(out.x, in.x) > -0.01 * span) continue;
        from.segment = Segment::linear;
        are_valid = false;
    }
    return are_valid;
}

/// The specification blends a matrix's numbers, which shrinks what rotates. Importers blend its
/// rotation and its stretch apart, and exporters count on that.
Mat4 blend_matrices(const Mat4& from, const Mat4& to, double share) {
    if (share == 0 || from == to) return from;
    const Quat start = nearest_rotation(Mat3(from));
    const Quat end = nearest_rotation(Mat3(to));
    const Mat3 stretch = glm::mat3_cast(glm::conjugate(start)) * Mat3(from) * (1 - share) +
                         glm::mat3_cast(glm::conjugate(end)) * Mat3(to) * share;
    Mat4 blend(glm::mat3_cast(glm::slerp(start, end, share)) * stretch);
    blend[3] = glm::mix(from[3], to[3], share);
    return blend;
}

}  // namespace

Sampler::Sampler(Document& document, Element sampler, double rate, bool are_weights) {
    const StoredKeys stored(document, sampler);
    const Element maya = document.source_of(sampler, "INPUT")
                             .find_child_by_attribute("technique", "profile", "MAYA");
    Report& report = document.input.report();
    if (!input_of(maya, "DRIVER").empty() || !input_of(sampler, "DRIVER").empty()) {
        report.lose("driven-key", "left out driven keys: export with baked animation");
        return;
    }
    if (stored.times.empty()) return;
    width_ = stored.width;
    if (width_ == 16 && !are_weights && !stored.has_tangents) matrices_ = stored.values;
    curves_.resize(matrices_.empty() ? width_ : 1);
    document.input.budget().spend(stored.times.size(), curves_.size() * sizeof(CurveKey),
                                  "the keys");

    bool is_exact = true;
    for (std::size_t part = 0; part < curves_.size(); ++part) {
        Curve& curve = curves_[part];
        curve.before =
            read_extrapolation(document, sampler, "pre_behavior", maya.child("pre_infinity"));
        curve.after =
            read_extrapolation(document, sampler, "post_behavior", maya.child("post_infinity"));
        for (std::size_t key = 0; key < stored.times.size(); ++key) {
            const std::optional<Segment> segment = stored.segment(key);
            const double time = stored.times[key];
            if (!segment && key + 1 < stored.times.size())
                is_exact &= (stored.times[key + 1] - time) * rate < 1.5;
            curve.keys.push_back(
                {time,
                 matrices_.empty() ? stored.values[key * width_ + part] : static_cast<double>(key),
                 segment.value_or(Segment::linear)});
        }
        is_exact &= set_handles(stored, part, curve);
        // A count of keys has nothing beyond its ends.
        for (const Extrapolation& outside : {curve.before, curve.after}) {
            is_exact &=
                matrices_.empty() || (outside.mode != Extrapolation::Mode::slope &&
                                      outside.mode != Extrapolation::Mode::repeat_with_offset);
        }
    }
    report.lose(
        "interpolation",
        "simplified curves of other kinds than step, linear, Bezier and Hermite, or without "
        "valid tangents: export with baked animation",
        is_exact ? 0 : 1);
}

bool Sampler::only_blends_matrices() const {
    const Curve& count = curves_[0];
    const auto jumps = [](const CurveKey& from, const CurveKey& to) {
        return from.segment == Segment::hold || to.time - from.time < same_moment;
    };
    return !matrices_.empty() && !count.before.repeats() && !count.after.repeats() &&
           std::ranges::adjacent_find(count.keys, jumps) == count.keys.end();
}

void Sampler::evaluate(double time, std::span<double> values) const {
    if (matrices_.empty()) {
        for (std::size_t part = 0; part < width_; ++part) values[part] = curves_[part].at(time);
        return;
    }
    const std::size_t last = matrices_.size() / 16 - 1;
    const double place = std::fmin(std::fmax(curves_[0].at(time), 0), static_cast<double>(last));
    const auto key = static_cast<std::size_t>(place);
    const Mat4 blend = blend_matrices(matrix_of(matrices_.subspan(16 * key)),
                                      matrix_of(matrices_.subspan(16 * std::min(key + 1, last))),
                                      place - static_cast<double>(key));
    for (int at = 0; at < 16; ++at) values[at] = blend[at % 4][at / 4];
}

double read_rate(Document& document, Element visual_scene) {
    const std::vector<double> stated = document.setting(extra_of(visual_scene, "frame_rate"));
    if (!stated.empty() && stated[0] >= 1 && stated[0] <= 1000) return stated[0];
    std::vector<double> gaps;
    for (const Element animation : document.all("animation")) {
        for (const Element sampler : animation.children("sampler")) {
            const Element input = input_of(sampler, "INPUT");
            const Element source =
                document.find(input, input.attribute("source").value(), "source");
            if (!source) continue;
            const std::vector<double>& times = document.shading(source).values;
            document.input.budget().spend(times.size(), sizeof(double), "the keys");
            for (std::size_t key = 1; key < times.size(); ++key) {
                if (times[key] - times[key - 1] > 1e-4) gaps.push_back(times[key] - times[key - 1]);
            }
        }
    }
    const double longest = gaps.empty() ? 0 : std::ranges::max(gaps);
    const double rate = estimate_rate(std::move(gaps));
    // Keys set by hand often stand on every second frame.
    return rate < 20 && longest * rate > 1.5 ? 2 * rate : rate;
}

}  // namespace sinew::collada
