#include "panels.hpp"

#include <algorithm>

#include <imgui.h>

namespace sinew::viewer {
namespace {

bool section(const char* title) {
    return ImGui::CollapsingHeader(title, ImGuiTreeNodeFlags_DefaultOpen);
}

/// A label would be read for `##` and as an identity, and a name from a file must be neither.
bool selectable_text(std::size_t id, const std::string& text, bool is_selected) {
    ImGui::PushID(static_cast<int>(id));
    const float left = ImGui::GetCursorPosX();
    const bool is_chosen = ImGui::Selectable("##row", is_selected);
    ImGui::SameLine(left);
    ImGui::TextUnformatted(printable(text).c_str());
    ImGui::PopID();
    return is_chosen;
}

std::string node_label(const Character& character, Index node) {
    const std::string& name = character.nodes[node].name;
    return name.empty() ? "node " + std::to_string(node) : name;
}

std::string clip_label(const std::vector<Clip>& clips, Index clip) {
    return clips[clip].name.empty() ? std::to_string(clip) : clips[clip].name;
}

void draw_blend(const std::vector<Clip>& clips, Playhead& now) {
    const std::string chosen =
        now.blended == no_index ? "no blend" : printable(clip_label(clips, now.blended));
    if (ImGui::BeginCombo("##blended", chosen.c_str())) {
        if (ImGui::Selectable("no blend", now.blended == no_index)) now.blended = no_index;
        for (Index clip = 0; clip < clips.size(); ++clip) {
            if (selectable_text(clip, clip_label(clips, clip), clip == now.blended))
                now.blended = clip;
        }
        ImGui::EndCombo();
    }
    if (now.blended == no_index) return;
    ImGui::SameLine();
    ImGui::SliderFloat("##blend", &now.blend, 0, 1, "blend %.2f", ImGuiSliderFlags_AlwaysClamp);
}

void draw_point(Session& session, const MeshPoint& picked) {
    const Character& character = session.document->character;
    const Mesh& mesh = character.meshes[picked.mesh];
    ImGui::TextWrapped("point %u of %s", picked.point, printable(mesh.name).c_str());
    if (!mesh.skin) return ImGui::TextDisabled("no skin");
    std::vector<Influence> row(mesh.skin->weights[picked.point].begin(),
                               mesh.skin->weights[picked.point].end());
    std::ranges::sort(row, std::greater(), &Influence::weight);
    if (row.empty()) ImGui::TextDisabled("no weight");
    for (const auto& [joint, weight] : row) {
        const Index node = mesh.skin->joints[joint].node;
        ImGui::Text("%.4f", weight);
        ImGui::SameLine();
        if (!selectable_text(joint, node_label(character, node), node == session.joint)) continue;
        session.joint = node;
        session.show = Show::weights;
    }
}

}  // namespace

void draw_clips(Session& session) {
    const std::vector<Clip>& clips = session.document->character.clips;
    if (!section("Clips")) return;
    ImGui::BeginChild("clips", {0, 120});
    Posing& posing = session.posing;
    if (ImGui::Selectable("(stored pose)", posing.now.clip == no_index && !posing.in_bind_pose))
        session.play(no_index);
    if (ImGui::Selectable("(bind pose)", posing.in_bind_pose)) {
        session.play(no_index);
        posing.in_bind_pose = true;
    }
    for (Index clip = 0; clip < clips.size(); ++clip) {
        if (selectable_text(clip, clip_label(clips, clip), clip == posing.now.clip))
            session.play(clip);
    }
    ImGui::EndChild();
}

void draw_joint_tree(Session& session) {
    const Document& document = *session.document;
    if (!section("Joints")) return;
    ImGui::BeginChild("joints", {0, 0}, false, ImGuiWindowFlags_HorizontalScrollbar);
    // `no_index` closes a branch.
    std::vector<Index> pending(document.children.back().rbegin(), document.children.back().rend());
    while (!pending.empty()) {
        const Index node = pending.back();
        pending.pop_back();
        if (node == no_index) {
            ImGui::TreePop();
            continue;
        }
        const std::vector<Index>& children = document.children[node];
        const int flags = ImGuiTreeNodeFlags_DefaultOpen | ImGuiTreeNodeFlags_OpenOnArrow |
                          ImGuiTreeNodeFlags_SpanFullWidth |
                          (children.empty() ? ImGuiTreeNodeFlags_Leaf : 0) |
                          (node == session.joint ? ImGuiTreeNodeFlags_Selected : 0);
        const bool is_open =
            ImGui::TreeNodeEx(std::to_string(node).c_str(), flags, "%s",
                              printable(node_label(document.character, node)).c_str());
        if (ImGui::IsItemClicked() && !ImGui::IsItemToggledOpen())
            session.pick_joint(node == session.joint ? no_index : node);
        if (!is_open) continue;
        pending.push_back(no_index);
        pending.insert(pending.end(), children.rbegin(), children.rend());
    }
    ImGui::EndChild();
}

void draw_timeline(Session& session) {
    Playhead& now = session.posing.now;
    if (now.clip == no_index) return ImGui::TextDisabled("Choose a clip to play it.");
    const Clip& clip = session.document->character.clips[now.clip];
    const double start = 0;
    const std::string label =
        "%.3f s, frame " + std::to_string(std::llround(now.seconds * clip.rate));
    ImGui::SetNextItemWidth(-1);
    if (ImGui::SliderScalar("##time", ImGuiDataType_Double, &now.seconds, &start, &clip.duration,
                            label.c_str(),
                            ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat)) {
        session.playing = false;
    }
    if (ImGui::ArrowButton("back", ImGuiDir_Left)) session.step(-1);
    ImGui::SameLine();
    if (ImGui::Button(session.playing ? "Pause###play" : "Play###play", {56, 0}))
        session.playing = !session.playing;
    ImGui::SameLine();
    if (ImGui::ArrowButton("on", ImGuiDir_Right)) session.step(1);
    ImGui::SameLine();
    ImGui::Checkbox("Loop", &session.loops);
    ImGui::PushItemWidth(130);
    ImGui::SameLine();
    ImGui::SliderFloat("##speed", &session.speed, -2, 2, "speed %.2f",
                       ImGuiSliderFlags_AlwaysClamp);
    ImGui::SameLine();
    ImGui::SliderFloat("##fade", &session.fade_seconds, 0, 2, "cross-fade %.2f s",
                       ImGuiSliderFlags_AlwaysClamp);
    ImGui::SameLine();
    draw_blend(session.document->character.clips, now);
    ImGui::PopItemWidth();
}

void draw_view_settings(Session& session) {
    if (!section("View")) return;
    int show = static_cast<int>(session.show);
    if (ImGui::Combo("Show", &show,
                     "shaded\0skeleton\0weights\0influences\0checker\0normals\0wire\0"))
        session.show = static_cast<Show>(show);
    std::optional<SkinningMethod>& method = session.posing.method;
    int choice = method ? static_cast<int>(*method) + 1 : 0;
    if (ImGui::Combo("Skinning", &choice, "as the file says\0linear\0dual quaternion\0"))
        method =
            choice == 0 ? std::nullopt : std::optional(static_cast<SkinningMethod>(choice - 1));
    session.has_changed |= ImGui::Checkbox("Grid", &session.has_grid);
    ImGui::SameLine();
    session.wants_framing |= ImGui::Button("Frame (F)");
    if (!session.is_moving()) return;
    ImGui::SameLine();
    ImGui::TextDisabled("%.0f fps", ImGui::GetIO().Framerate);
}

void draw_selection(Session& session) {
    if (!section("Selection")) return;
    if (session.joint == no_index && !session.point)
        ImGui::TextDisabled("Click a joint or the surface.");
    std::map<Index, Vec3f>& turns = session.posing.turns;
    if (session.joint != no_index) {
        ImGui::TextWrapped(
            "%s", printable(node_label(session.document->character, session.joint)).c_str());
        Vec3f degrees = turns.contains(session.joint) ? turns[session.joint] : Vec3f(0);
        if (ImGui::SliderFloat3("Turn", &degrees.x, -180, 180, "%.0f",
                                ImGuiSliderFlags_AlwaysClamp))
            turns[session.joint] = degrees;
    }
    if (!turns.empty() && ImGui::Button("Undo all turns")) turns.clear();
    if (session.point) draw_point(session, *session.point);
}

void draw_meshes(Session& session) {
    const Character& character = session.document->character;
    if (character.meshes.size() < 2 || !section("Meshes")) return;
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(character.meshes.size()));
    while (clipper.Step()) {
        for (int mesh = clipper.DisplayStart; mesh < clipper.DisplayEnd; ++mesh) {
            const std::string label = mesh_label(character, static_cast<Index>(mesh));
            bool is_shown = !session.hidden_meshes.contains(label);
            ImGui::PushID(mesh);
            if (ImGui::Checkbox("##mesh", &is_shown))
                session.set_hidden(static_cast<Index>(mesh), !is_shown);
            ImGui::PopID();
            ImGui::SameLine();
            ImGui::TextUnformatted(printable(label).c_str());
        }
    }
}

void draw_morphs(Session& session) {
    const std::vector<Mesh>& meshes = session.document->character.meshes;
    if (std::ranges::all_of(meshes, [](const Mesh& mesh) { return mesh.morphs.empty(); }) ||
        !section("Morphs"))
        return;
    int id = 0;
    for (Index mesh = 0; mesh < meshes.size(); ++mesh) {
        for (Index morph = 0; morph < meshes[mesh].morphs.size(); ++morph) {
            auto weight = static_cast<float>(session.pose.morph_weights[mesh][morph]);
            ImGui::PushID(id++);
            ImGui::SetNextItemWidth(120);
            if (ImGui::SliderFloat("##morph", &weight, 0, 1, "%.2f"))
                session.posing.morphs[{mesh, morph}] = weight;
            ImGui::PopID();
            ImGui::SameLine();
            ImGui::TextUnformatted(printable(meshes[mesh].morphs[morph].name).c_str());
        }
    }
    if (!session.posing.morphs.empty() && ImGui::Button("Follow the clip"))
        session.posing.morphs.clear();
}

void draw_findings(Session& session) {
    const auto& findings = session.document->findings;
    if (!section("Findings")) return;
    if (findings.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
        return ImGui::TextDisabled("Checking...");
    if (findings.get().empty()) ImGui::TextDisabled("None.");
    const std::array<ImVec4, 3> colors{
        {{1, 0.42F, 0.38F, 1}, {1, 0.78F, 0.25F, 1}, {0.6F, 0.75F, 0.95F, 1}}};
    std::size_t id = 1U << 20U;
    for (const Finding& finding : findings.get()) {
        ImGui::PushStyleColor(ImGuiCol_Text, colors[static_cast<std::size_t>(finding.severity)]);
        if (selectable_text(id++, finding.rule, false)) session.go_to(finding);
        ImGui::PopStyleColor();
        ImGui::TextWrapped("%s", printable(finding.message).c_str());
        ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
        ImGui::TextWrapped("%s", finding.remedy.c_str());
        ImGui::PopStyleColor();
        ImGui::Separator();
    }
}

}  // namespace sinew::viewer
