#include "classes.hpp"

namespace sinew::python {
namespace {

void define_diff(nb::module_& module) {
    define_record<Difference>(module, "Difference", "One way in which two characters differ.")
        .def_ro("kind", &Difference::kind)
        .def_ro("message", &Difference::message);
    define_record<Diff::Worst>(module, "Worst", "Where two characters are farthest apart.")
        .def_ro("mesh", &Diff::Worst::mesh)
        .def_ro("point", &Diff::Worst::point)
        .def_ro("joint", &Diff::Worst::joint)
        .def_ro("clip", &Diff::Worst::clip)
        .def_ro("seconds", &Diff::Worst::seconds);
    define_record<Diff>(module, "Diff", "How far apart two characters are. Print it for a summary.")
        .def_ro("max_mm", &Diff::max_mm)
        .def_ro("rms_mm", &Diff::rms_mm)
        .def_ro("worst", &Diff::worst)
        .def_ro("points", &Diff::points)
        .def_ro("poses", &Diff::poses)
        .def_ro("differences", &Diff::differences)
        .def_ro("not_compared", &Diff::not_compared)
        .def_ro("is_sampled", &Diff::is_sampled)
        .def_prop_ro("is_same", &Diff::is_same)
        .def(
            "describe_json", [](const Diff& self) { return describe_json(self); },
            "What `sinew diff --json` prints.")
        .def("__str__", [](const Diff& self) { return trimmed(describe(self)); });
}

void define_findings(nb::module_& module) {
    define_record<FindingPlace>(module, "FindingPlace",
                                "Where a fault is at its worst. Parts that do not apply are empty.")
        .def_ro("mesh", &FindingPlace::mesh)
        .def_ro("point", &FindingPlace::point)
        .def_ro("face", &FindingPlace::face)
        .def_ro("node", &FindingPlace::node)
        .def_ro("clip", &FindingPlace::clip)
        .def_ro("seconds", &FindingPlace::seconds);
    define_record<Finding>(module, "Finding",
                           "All that one rule found in a mesh, a clip or the character.")
        .def_ro("rule", &Finding::rule)
        .def_ro("severity", &Finding::severity)
        .def_ro("message", &Finding::message)
        .def_ro("count", &Finding::count)
        .def_ro("place", &Finding::place)
        .def_ro("effect_mm", &Finding::effect_mm)
        .def_ro("remedy", &Finding::remedy);
    define_record<Change>(module, "Change", "A repair, and how far it moved the surface.")
        .def_ro("rule", &Change::rule)
        .def_ro("message", &Change::message)
        .def_ro("moved_mm", &Change::moved_mm);
}

void define_tool_results(nb::module_& module) {
    define_record<SurfaceError>(module, "SurfaceError",
                                "How far points are from where they should be, over many poses.")
        .def_ro("max_mm", &SurfaceError::max_mm)
        .def_ro("rms_mm", &SurfaceError::rms_mm);
    define_record<FitResult>(
        module, "FitResult",
        "How many points got new weights, their error, and what the plain way would give.")
        .def_ro("points", &FitResult::points)
        .def_ro("error", &FitResult::error)
        .def_ro("plain_error", &FitResult::plain_error);
    define_record<TransferResult>(
        module, "TransferResult",
        "Matched points had their weights copied, and the others were filled in.")
        .def_ro("points", &TransferResult::points)
        .def_ro("matched", &TransferResult::matched)
        .def_ro("drift", &TransferResult::drift);
    define_record<MirrorResult>(module, "MirrorResult",
                                "The side that was copied, and what had no counterpart.")
        .def_ro("from_side", &MirrorResult::from)
        .def_ro("joint_pairs", &MirrorResult::joint_pairs)
        .def_ro("unpaired_joints", &MirrorResult::unpaired_joints)
        .def_ro("points", &MirrorResult::points)
        .def_ro("unpaired_points", &MirrorResult::unpaired_points);
    define_record<RetargetedClip>(
        module, "RetargetedClip",
        "How well a clip follows its source. Lengths are in lengths of the character's leg.")
        .def_ro("name", &RetargetedClip::name)
        .def_ro("limb_degrees", &RetargetedClip::limb_degrees)
        .def_ro("stretch", &RetargetedClip::stretch)
        .def_ro("foot_slide", &RetargetedClip::foot_slide)
        .def_ro("ground_error", &RetargetedClip::ground_error)
        .def("__str__", [](const RetargetedClip& self) { return trimmed(describe(self)); });
    define_record<LodResult>(module, "LodResult",
                             "What a level of detail came to, and whether it met its target.")
        .def_ro("level", &LodResult::level)
        .def_ro("triangles", &LodResult::triangles)
        .def_ro("full_triangles", &LodResult::full_triangles)
        .def_ro("max_mm", &LodResult::max_mm)
        .def_ro("rms_mm", &LodResult::rms_mm)
        .def_ro("met", &LodResult::met);
}

}  // namespace

void define_results(nb::module_& module) {
    define_record<MemoryFile>(module, "MemoryFile", "A file's name and content.")
        .def(nb::init<std::string, Bytes>(), "name"_a, "bytes"_a)
        .def_ro("name", &MemoryFile::name)
        .def_ro("bytes", &MemoryFile::bytes);
    define_record<Report::Entry>(
        module, "ReportEntry",
        "Something that a job skipped or changed. After a loss, nothing is verified.")
        .def_ro("severity", &Report::Entry::severity)
        .def_ro("id", &Report::Entry::id)
        .def_ro("message", &Report::Entry::message)
        .def_ro("count", &Report::Entry::count)
        .def_ro("is_loss", &Report::Entry::is_loss)
        .def_ro("file", &Report::Entry::file);
    define_diff(module);
    define_findings(module);
    define_tool_results(module);
}

}  // namespace sinew::python
