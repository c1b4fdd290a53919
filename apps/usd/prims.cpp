#include "prims.hpp"

#include <pxr/usd/sdf/layerUtils.h>
#include <pxr/usd/usd/primRange.h>
#include <pxr/usd/usdGeom/gprim.h>
#include <pxr/usd/usdGeom/metrics.h>
#include <pxr/usd/usdGeom/primvar.h>
#include <pxr/usd/usdShade/materialBindingAPI.h>

#include "transforms.hpp"

namespace sinew::usd {
namespace {

using pxr::TfToken;
using pxr::UsdAttribute;
using pxr::UsdPrim;
using pxr::UsdTimeCode;
using pxr::VtValue;

/// Whether Sinew plays the attribute's samples. Of any other it gets the first.
bool is_played(const TfToken& name) {
    return name == "points" || name == "translations" || name == "rotations" || name == "scales" ||
           name == "blendShapeWeights" || name == "visibility";
}

/// A primvar comes with its indices applied.
VtValue value_at(const UsdAttribute& attribute, UsdTimeCode time) {
    VtValue value;
    if (const pxr::UsdGeomPrimvar primvar{attribute}) {
        primvar.ComputeFlattened(&value, time);
    } else {
        attribute.Get(&value, time);
    }
    return value;
}

template <class Value>
void put_metadata(StageFile& file, const pxr::UsdObject& object, const char* key) {
    Value value{};
    if (!object.HasAuthoredMetadata(TfToken(key)) || !object.GetMetadata(TfToken(key), &value))
        return;
    if constexpr (std::is_same_v<Value, TfToken>) {
        file.json().WriteKeyValue(key, value.GetString());
    } else if constexpr (std::is_floating_point_v<Value>) {
        file.json().WriteKeyValue(key, double{value});
    } else {
        file.json().WriteKeyValue(key, value);
    }
}

void put_member(StageFile& file, const char* key, const VtValue& value) {
    if (value.IsEmpty()) return;
    file.json().WriteKey(key);
    file.put_value(value);
}

template <class ValueAt>
void put_samples(StageFile& file, const std::vector<double>& times, const ValueAt& sample) {
    if (times.empty()) return;
    put_member(file, "times", VtValue(pxr::VtDoubleArray(times.begin(), times.end())));
    file.json().WriteKey("samples");
    file.json().BeginArray();
    for (const double time : times) file.put_value(sample(time));
    file.json().EndArray();
}

/// A path is relative to the layer that has the strongest opinion.
void put_asset_path(StageFile& file, const UsdAttribute& attribute) {
    pxr::SdfAssetPath asset;
    if (!attribute.Get(&asset, UsdTimeCode::EarliestTime()) || asset.GetAssetPath().empty()) return;
    std::string path = asset.GetAssetPath();
    for (const auto& spec : attribute.GetPropertyStack(UsdTimeCode::EarliestTime())) {
        if (!spec->HasDefaultValue() && !spec->HasField(pxr::SdfFieldKeys->TimeSamples)) continue;
        path = pxr::SdfComputeAssetPathRelativeToLayer(spec->GetLayer(), path);
        break;
    }
    file.json().WriteKey("default");
    file.put_asset(path);
}

void put_values(StageFile& file, const UsdAttribute& attribute) {
    std::vector<double> times;
    attribute.GetTimeSamples(&times);
    const auto sample = [&](double time) { return value_at(attribute, time); };
    if (!is_played(attribute.GetName()) && times.size() > 1) {
        const VtValue first = sample(times[0]);
        file.json().WriteKeyValue("varies", std::ranges::any_of(times, [&](double time) {
                                      return sample(time) != first;
                                  }));
        times.resize(1);
    }
    put_member(file, "default", value_at(attribute, UsdTimeCode::Default()));
    put_samples(file, times, sample);
}

void put_attribute(StageFile& file, const UsdAttribute& attribute) {
    const std::string& name = attribute.GetName();
    if (name.starts_with("xformOp") || name.starts_with("extent") || name.ends_with(":indices"))
        return;
    pxr::SdfPathVector sources;
    if (attribute.HasAuthoredConnections()) attribute.GetConnections(&sources);
    if (sources.empty() && !attribute.HasAuthoredValue()) return;

    pxr::JsWriter& json = file.json();
    json.WriteKey(name);
    json.BeginObject();
    json.WriteKeyValue("type", attribute.GetTypeName().GetAsToken().GetString());
    if (!sources.empty()) json.WriteKeyValue("source", sources[0].GetString());
    put_metadata<TfToken>(file, attribute, "interpolation");
    put_metadata<int>(file, attribute, "elementSize");
    if (name.starts_with("inbetweens:")) put_metadata<float>(file, attribute, "weight");
    if (attribute.GetTypeName() != pxr::SdfValueTypeNames->Asset) {
        put_values(file, attribute);
    } else if (name.starts_with("inputs:")) {
        put_asset_path(file, attribute);
    }
    json.EndObject();
}

void put_transform(StageFile& file, const pxr::UsdGeomXformable& prim) {
    bool resets = false;
    const auto operations = prim.GetOrderedXformOps(&resets);
    if (operations.empty() && !resets) return;
    const SampledTransform transform = sample_transform(operations, *prim.GetPrim().GetStage());
    std::vector<double> times;
    times.reserve(transform.samples.size());
    for (const auto& sample : transform.samples) times.push_back(sample.first);
    file.json().WriteKey("transform");
    file.json().BeginObject();
    file.json().WriteKeyValue("resets", resets);
    put_member(file, "default", VtValue(transform.stored));
    put_samples(file, times, [&](double time) { return VtValue(transform.samples.at(time)); });
    file.json().EndObject();
}

void put_targets(pxr::JsWriter& json, const UsdPrim& prim) {
    json.WriteKey("targets");
    json.BeginObject();
    for (const pxr::UsdRelationship& relationship : prim.GetAuthoredRelationships()) {
        if (!relationship.GetName().GetString().starts_with("skel:") ||
            !relationship.HasAuthoredTargets())
            continue;
        pxr::SdfPathVector paths;
        relationship.GetForwardedTargets(&paths);
        json.WriteKey(relationship.GetName().GetString());
        json.BeginArray();
        for (const pxr::SdfPath& path : paths) json.WriteValue(path.GetString());
        json.EndArray();
    }
    json.EndObject();
}

std::string bound_material(const UsdPrim& prim) {
    const pxr::UsdShadeMaterialBindingAPI binding(prim);
    // A purpose falls back on the binding for all purposes.
    const pxr::UsdShadeMaterial material =
        binding.ComputeBoundMaterial(pxr::UsdShadeTokens->preview);
    return material ? material.GetPath().GetString() : "";
}

void put_prim(StageFile& file, const UsdPrim& prim) {
    pxr::JsWriter& json = file.json();
    const std::string& type = prim.GetTypeName();
    json.BeginObject();
    json.WriteKeyValue("path", prim.GetPath().GetString());
    json.WriteKeyValue("type", type);
    put_metadata<std::string>(file, prim, "displayName");
    if (const VtValue own = prim.GetCustomDataByKey(TfToken("sinew")); own.IsHolding<std::string>())
        json.WriteKeyValue("own", own.UncheckedGet<std::string>());
    if (type == "Mesh" || type == "GeomSubset")
        json.WriteKeyValue("material", bound_material(prim));
    if (const pxr::UsdGeomXformable xformable{prim}) put_transform(file, xformable);
    json.WriteKeyValue("is_geometry", prim.IsA<pxr::UsdGeomGprim>());
    put_targets(json, prim);
    json.WriteKey("attributes");
    json.BeginObject();
    for (const UsdAttribute& attribute : prim.GetAttributes()) put_attribute(file, attribute);
    json.EndObject();
    json.EndObject();
}

}  // namespace

void put_stage(StageFile& file, const pxr::UsdStageRefPtr& stage) {
    pxr::JsWriter& json = file.json();
    json.WriteKeyValue("upAxis", pxr::UsdGeomGetStageUpAxis(stage).GetString());
    json.WriteKeyValue("metersPerUnit", pxr::UsdGeomGetStageMetersPerUnit(stage));
    json.WriteKeyValue("timeCodesPerSecond", stage->GetTimeCodesPerSecond());
    json.WriteKeyValue("startTimeCode", stage->GetStartTimeCode());
    json.WriteKeyValue("endTimeCode", stage->GetEndTimeCode());
    put_metadata<double>(file, stage->GetPseudoRoot(), "framesPerSecond");
    const pxr::VtDictionary data = stage->GetRootLayer()->GetCustomLayerData();
    if (pxr::VtDictionaryIsHolding<std::string>(data, "copyright"))
        json.WriteKeyValue("copyright", pxr::VtDictionaryGet<std::string>(data, "copyright"));

    json.WriteKey("prims");
    json.BeginArray();
    for (const UsdPrim& prim : stage->Traverse(pxr::UsdTraverseInstanceProxies()))
        put_prim(file, prim);
    json.EndArray();
}

}  // namespace sinew::usd
