#include <algorithm>

#include "formats/mmd/mmd.hpp"
#include "formats/mmd/model.hpp"
#include "io/text.hpp"

namespace sinew::mmd {
namespace {

constexpr std::size_t pmd_name_size = 20;

/// The kinds that change how a bone is posed.
enum class PmdBone : std::uint8_t { follows_rotation = 5, twist = 8, shares_rotation = 9 };

Index pmd_index(Fields& in) {
    const auto index = in.read<std::uint16_t>();
    return index == 0xFFFF ? no_index : index;
}

void read_pmd_surface(Fields& in, Model& model) {
    model.vertices.resize(in.begin("the vertices", 38));
    for (Index vertex = 0; vertex < model.vertices.size(); ++vertex) {
        model.vertices[vertex] = Vertex::read(in);
        const std::array bones{pmd_index(in), pmd_index(in)};
        const int percent = std::min<int>(in.read<std::uint8_t>(), 100);
        model.weights.push_back({vertex, {bones[0], percent / 100.0}});
        model.weights.push_back({vertex, {bones[1], (100 - percent) / 100.0}});
        in.take(1);  // Whether it has an outline.
    }
    model.corners.resize(in.begin("the faces", 2));
    for (Index& corner : model.corners) corner = in.read<std::uint16_t>();
}

ModelMaterial read_pmd_material(Fields& in, std::size_t number) {
    ModelMaterial material{"material" + std::to_string(number), in.vector_or_zero(),
                           in.real_or_zero()};
    in.take(16);  // Specular.
    material.ambient = in.vector_or_zero();
    in.take(2);  // Toon and outline.
    material.corners = in.read<std::uint32_t>();
    // There is no flag for it, so authors give an alpha of 0.999.
    material.is_two_sided = material.alpha < 1;
    // One field has both, as `a.bmp*b.sph`, or either alone.
    const std::string files = in.name(pmd_name_size);
    const std::size_t star = std::min(files.find('*'), files.size());
    for (const std::string& file :
         {files.substr(0, star), files.substr(std::min(star + 1, files.size()))}) {
        if (file.empty()) continue;
        if (lower_case(file).ends_with(".sph") || lower_case(file).ends_with(".spa") ||
            !material.texture.empty()) {
            material.has_sphere_map = true;
        } else {
            material.texture = file;
        }
    }
    return material;
}

/// Returns the appends, which come after IK.
std::vector<Append> read_pmd_bones(Fields& in, std::vector<Bone>& bones) {
    bones.resize(in.begin<std::uint16_t>("the bones", 39));
    std::vector<Append> appends;
    std::vector<std::pair<Index, Index>> twists;
    for (Index bone = 0; bone < bones.size(); ++bone) {
        bones[bone] = {in.name(pmd_name_size), pmd_index(in)};
        const Index tail = pmd_index(in);
        const auto kind = in.read<PmdBone>();
        const Index other = pmd_index(in);
        bones[bone].position = in.vector();
        if (kind == PmdBone::follows_rotation) appends.push_back({bone, other});
        // Here the tail is the source, and the other field a signed percentage.
        if (kind == PmdBone::shares_rotation)
            appends.push_back({bone, tail, static_cast<std::int16_t>(other) / 100.0});
        if (kind == PmdBone::twist && tail < bones.size()) twists.emplace_back(bone, tail);
    }
    for (const auto& [bone, tail] : twists)
        bones[bone].fixed_axis = unit_or(bones[tail].position - bones[bone].position, Vec3(0));
    return appends;
}

IkChain read_pmd_chain(Fields& in, const std::vector<Bone>& bones) {
    IkChain chain{pmd_index(in), pmd_index(in)};
    chain.links.resize(in.read<std::uint8_t>());
    chain.iterations = in.read<std::uint16_t>();
    chain.step_angle = 4 * in.real();
    for (IkLink& link : chain.links) {
        link.bone = pmd_index(in);
        if (link.bone < bones.size() && bones[link.bone].name.ends_with("ひざ"))
            link = knee_link(link.bone);
    }
    return chain;
}

/// The first morph only lists the vertices that the others move, and they index that list.
void read_pmd_morphs(Fields& in, Model& model) {
    const std::size_t count = in.begin<std::uint16_t>("the morphs", 25);
    std::vector<VertexOffset> base;
    for (std::size_t morph = 0; morph < count; ++morph) {
        std::string name = in.name(pmd_name_size);
        std::vector<VertexOffset> items(in.count(16));
        in.take(1);  // Its panel.
        for (VertexOffset& item : items) item = {in.read<std::uint32_t>(), in.vector_or_zero()};
        if (morph == 0) {
            base = std::move(items);
            continue;
        }
        const auto missing = static_cast<Index>(model.vertices.size());
        for (VertexOffset& item : items)
            item.vertex = item.vertex < base.size() ? base[item.vertex].vertex : missing;
        model.rig.morphs.push_back({std::move(name)});
        model.shapes.push_back(std::move(items));
    }
}

/// Later versions of MMD added English names, toon textures and physics, so a file may end before
/// any of those.
void read_pmd_ending(Fields& in, Rig& rig) {
    in.take(in.begin<std::uint8_t>("the display frames", 2), 2);
    const std::size_t frames = in.count<std::uint8_t>(50);
    in.take(frames, 50);
    in.take(in.count(3), 3);
    if (in.is_at_end()) return;
    if (in.begin<std::uint8_t>("the English names", 0) != 0)
        in.take((1 + rig.bones.size() + rig.morphs.size()) * pmd_name_size + 256 + frames * 50);
    if (in.is_at_end()) return;
    in.take(10, 100);  // Toon textures.
    if (in.is_at_end()) return;
    for (std::size_t left = in.begin("the rigid bodies", 83); left > 0; --left) {
        const bool follows_bone = in.take(83).back() == 0;
        rig.simulated_bodies += follows_bone ? 0 : 1;
    }
    in.begin("the joints", 124);
}

}  // namespace

bool recognises_pmd(ByteView bytes) {
    // With the version, 1.0.
    return as_text(bytes).starts_with(std::string_view("Pmd\0\0\x80\x3F", 7));
}

Character read_pmd(Input& input) {
    Fields in(input);
    Model model;
    Rig& rig = model.rig;
    in.take(7);
    rig.name = in.name(pmd_name_size);
    model.comment = in.name(256);
    read_pmd_surface(in, model);
    for (std::size_t left = in.begin("the materials", 70); left > 0; --left)
        model.materials.push_back(read_pmd_material(in, model.materials.size() + 1));
    const std::vector<Append> appends = read_pmd_bones(in, rig.bones);
    for (std::size_t left = in.begin<std::uint16_t>("the IK chains", 11); left > 0; --left)
        rig.steps.emplace_back(read_pmd_chain(in, rig.bones));
    rig.steps.insert(rig.steps.end(), appends.begin(), appends.end());
    read_pmd_morphs(in, model);
    read_pmd_ending(in, rig);
    return build_character(std::move(model), input);
}

}  // namespace sinew::mmd
